import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { loadModel } from "@svm/core";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { lacksBrowser } from "../../../test-support/browser.js";
import { axeFindings, DIST, downloadedModel, figureOf, press, useSite } from "./site.js";

async function pixelOf(page: Page, x: number, y: number): Promise<[number, number]> {
  const box = await page.getByRole("application").boundingBox();
  if (!box) throw new Error("The plot is not on the page.");
  return [box.x + box.width * (0.5 + x / 2.5), box.y + box.height * (0.5 - y / 2.5)];
}

/** Whether the plot shows a class's own colour at a spot. */
const isPainted = (page: Page, x: number, y: number, label: number): Promise<boolean> =>
  page.getByRole("application").evaluate(
    (plot: HTMLCanvasElement, [across, down, name]) => {
      const context = new OffscreenCanvas(2, 1).getContext("2d");
      context.drawImage(plot, Math.floor(plot.width * across), Math.floor(plot.height * down), 1, 1, 0, 0, 1, 1);
      context.fillStyle = getComputedStyle(plot).getPropertyValue(name);
      context.fillRect(1, 0, 1, 1);
      const [shown, expected] = new Uint32Array(context.getImageData(0, 0, 2, 1).data.buffer);
      return shown === expected;
    },
    [0.5 + x / 2.5, 0.5 - y / 2.5, `--class-${label}`],
  );

const countOf = async (page: Page): Promise<number> => Number(await page.getAttribute(".plot", "data-points"));

describe.skipIf(lacksBrowser)("the playground", () => {
  const open = useSite();

  test("loads under 200 kB gzipped, workers included", async () => {
    const page = await open();
    await figureOf(page, "train");
    const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    const addresses = [...fetched, ...page.workers().map((worker) => worker.url())];
    const files = [...new Set(["index.html", ...addresses.map((url) => url.split("/where/")[1])])];
    expect(files.join()).toMatch(/fit\.worker/);
    expect(files.reduce((sum, file) => sum + gzipSync(readFileSync(join(DIST, file))).length, 0)).toBeLessThan(200_000);
  });

  test("draws, drags, explains, erases and undoes, and a link brings it all back", async () => {
    const page = await open("preset=blank&kernel=linear&hard=true");
    await page.mouse.click(...(await pixelOf(page, -0.5, 0)));
    await press(page, "Triangles");
    await page.mouse.click(...(await pixelOf(page, 0.5, 0)));
    expect(Number(await figureOf(page, "width"))).toBeCloseTo(1, 1);
    expect(await page.innerText(".point-card")).toMatch(/Free support vector.*α = .*ξ = /s);
    await page.mouse.down();
    await page.mouse.move(...(await pixelOf(page, 1, 0)), { steps: 4 });
    await page.mouse.up();
    const painted = () =>
      Promise.all([isPainted(page, -0.5, 0, 0), isPainted(page, 0.5, 0, 1), isPainted(page, 1, 0, 1)]);
    await expect.poll(painted, { timeout: 20_000 }).toEqual([true, false, true]);
    const width = await figureOf(page, "width");
    expect(Number(width)).toBeCloseTo(1.5, 1);
    expect(
      loadModel(await downloadedModel(page)).predict([
        [0.1, 0],
        [0.4, 0],
      ]),
    ).toEqual([0, 1]);
    await press(page, "Copy link");
    await page.getByRole("heading", { name: /the link/ }).waitFor();
    const shared = await open(new URL(await page.inputValue("textarea")).hash.slice(1));
    expect(await figureOf(shared, "width")).toBe(width);
    await press(page, "Close");
    await press(page, "Erase");
    await page.mouse.click(...(await pixelOf(page, 1, 0)));
    expect(await countOf(page)).toBe(1);
    await press(page, "Undo");
    await press(page, "Undo");
    expect(Number(await figureOf(page, "width"))).toBeCloseTo(1, 1);
    await page.waitForURL(/points=\w{14}$/);
  });

  test("takes touch and the keyboard on a dark phone", async () => {
    const page = await open("preset=blank&kernel=linear&hard=true", {
      hasTouch: true,
      colorScheme: "dark",
      viewport: { width: 390, height: 844 },
    });
    await page.touchscreen.tap(...(await pixelOf(page, -0.5, 0)));
    await page.getByRole("application").focus();
    for (const key of ["2", "Enter", "Enter", "Shift+ArrowRight", "Enter"]) await page.keyboard.press(key);
    expect(Number(await figureOf(page, "width"))).toBeCloseTo(0.66, 1);
    expect(await axeFindings(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await page.keyboard.press("Delete");
    expect(await countOf(page)).toBe(1);
    await page.keyboard.press("Control+z");
    expect(await countOf(page)).toBe(2);
  });

  test("proves that a hard margin is impossible, until the kernel changes", async () => {
    const page = await open("preset=xor&noise=0&kernel=linear");
    await page.getByLabel("Hard margin").check();
    await page.getByText("No hard margin exists").waitFor();
    expect(await page.locator(".weights > span").count()).toBeGreaterThanOrEqual(3);
    await page.getByLabel("Kernel").selectOption("rbf");
    expect(await figureOf(page, "train")).toBe("100%");
  });

  test("steps and plays SMO until the gap closes, and sets C and γ from the heat map", async () => {
    const page = await open("size=20&C=1");
    await press(page, "Step");
    const gap = Number(await figureOf(page, "gap"));
    expect(await page.innerText(".step-note")).toMatch(/SMO moved the ringed pair: α 0 → /);
    await press(page, "Play");
    await page.getByRole("button", { name: "Pause" }).waitFor({ state: "detached" });
    expect(Number((await figureOf(page, "gap")).replace("−", "-"))).toBeLessThan(gap / 100);
    const threadProgram = page.context().waitForEvent("response", (response) => /thread-/.test(response.url()));
    await page.click("summary");
    await page.waitForSelector('.heat[aria-busy="false"]');
    expect((await threadProgram).ok()).toBe(true);
    expect(await axeFindings(page)).toEqual([]);
    await page.getByRole("button", { name: /^C 10, γ 1: \d+$/ }).click();
    await page.waitForURL(/C=10&gamma=1$/);
  });

  test("walks through the tour", async () => {
    const page = await open("view=tour");
    for (let lesson = 1; lesson <= 7; lesson++) {
      await page.waitForSelector(`[aria-label^="${lesson}. "][aria-pressed="true"]`);
      expect(await page.locator("math").count()).toBeGreaterThan(0);
      expect(await figureOf(page, "train")).toMatch(/%/);
      if (lesson === 3) {
        const width = await figureOf(page, "width");
        await press(page, "Delete the rest");
        expect(await countOf(page)).toBeLessThanOrEqual(3);
        expect(await figureOf(page, "width")).toBe(width);
      }
      if (lesson === 6) await page.getByRole("img", { name: /the plane that separates them/ }).waitFor();
      if (lesson < 7) await press(page, "Next");
    }
    await press(page, "Last epoch");
    await figureOf(page, "train");
    const [, descent, exact] =
      /objective ([\d.]+)\. The QP reaches ([\d.]+)/.exec(await page.innerText(".step-note")) ?? [];
    expect(Number(descent) / Number(exact)).toBeCloseTo(1, 1);
    expect(await axeFindings(page)).toEqual([]);
  });

  test("gives a scene the same model, whatever came before it", async () => {
    const page = await open("kernel=sigmoid&size=40");
    const coefficients = async (): Promise<unknown> => {
      await figureOf(page, "train");
      return loadModel(await downloadedModel(page)).dualCoef;
    };
    const first = await coefficients();
    await page.getByLabel("coef0").fill("-1");
    expect(await coefficients()).not.toEqual(first);
    await page.getByLabel("coef0").fill("1");
    expect(await coefficients()).toEqual(first);
  });

  test("offers no outdated model while a fit runs", async () => {
    const page = await open();
    await figureOf(page, "train");
    await page
      .workers()
      .find((worker) => worker.url().includes("fit.worker"))
      ?.evaluate("self.onmessage = null");
    await page.getByLabel("Kernel").selectOption("linear");
    await page.getByText("of the previous scene").waitFor();
    expect(await page.getByRole("button", { name: "Download model" }).isDisabled()).toBe(true);
  });

  test("explains a point in each machine, a hard margin on overlapping classes, and an empty heat map", async () => {
    const page = await open("preset=three-classes&estimator=LinearSVC&loss=squaredHinge");
    await figureOf(page, "train");
    await page.getByRole("application").press("n");
    expect((await page.innerText(".point-card")).match(/against the rest: (not a )?support vector/g)).toHaveLength(3);
    const hard = await open("preset=overlap&hard=true&size=20");
    await hard.getByText("a hard margin exists even where the classes overlap").waitFor();
    const few = await open("preset=blank&points=1jk1jk01xg1jk1");
    await few.click("summary");
    await few.getByText("needs at least 5 points of each class").waitFor();
  });

  test("draws the Gram matrix of the chosen kernel", async () => {
    const page = await open("view=tour&lesson=5");
    // Negative values are orange, and the RBF kernel has none. The strip at the edge holds the class marks.
    const hasOrange = (): Promise<boolean> =>
      page.locator(".gram canvas").evaluate((canvas: HTMLCanvasElement) => {
        const { data } = canvas.getContext("2d").getImageData(14, 14, canvas.width - 14, canvas.height - 14);
        return data.some((red, at) => at % 4 === 0 && data[at + 3] > 50 && red > data[at + 2] + 100);
      });
    await expect.poll(hasOrange, { timeout: 20_000 }).toBe(true);
    await page.getByLabel("Kernel", { exact: true }).selectOption("rbf");
    await page.getByText("the RBF kernel's value").waitFor();
    await expect.poll(hasOrange, { timeout: 20_000 }).toBe(false);
  });

  test("keeps drawn points through the tour and Back, and undo within a lesson", async () => {
    const page = await open("size=20");
    await page.mouse.click(...(await pixelOf(page, 1.15, 1.15)));
    expect(await page.getByLabel("Noise").count()).toBe(0);
    await page.getByLabel("Estimator").selectOption("SVR");
    await press(page, "Tour");
    await press(page, "New points");
    await press(page, "Next");
    expect(await page.getByRole("button", { name: "Undo" }).isDisabled()).toBe(true);
    await page.goBack();
    await page.waitForSelector('[aria-label^="1. "][aria-pressed="true"]');
    await page.goBack();
    await page.waitForSelector('.playground [data-points="21"]');
    await press(page, "Undo");
    await press(page, "Undo");
    expect(await countOf(page)).toBe(20);
  });

  test("on a small phone, a lesson opens at its start, and Step stays in reach", async () => {
    const phone = { hasTouch: true, isMobile: true, viewport: { width: 375, height: 667 } };
    const isUncovered = (element: Element): boolean => {
      const { x, y, height } = element.getBoundingClientRect();
      return document.elementFromPoint(x + 9, y + height / 2) === element;
    };
    const tour = await open("view=tour", phone);
    await tour.getByRole("heading", { name: "Many lines" }).waitFor();
    await figureOf(tour, "train");
    expect(await tour.innerText(".legend")).not.toMatch(/SV/);
    await press(tour, "Next");
    expect(await tour.getByRole("heading", { name: "The widest margin" }).evaluate(isUncovered)).toBe(true);
    const page = await open("size=20", phone);
    const step = page.getByRole("button", { name: "Step" });
    await step.tap();
    await page.waitForSelector(".step-note");
    expect(await step.evaluate(isUncovered)).toBe(true);
  });

  test("says that a link is damaged", async () => {
    const page = await open("kernel=linear&points=1jk1j");
    expect(await page.getByRole("alert").innerText()).toMatch(/damaged.*Not read: points\./);
  });

  test("tells a finger's scroll, pinch, tap and drag apart, and keeps the plot in view", async () => {
    const page = await open("preset=blank&kernel=linear&hard=true&points=15o1jk01xg1jk1", {
      hasTouch: true,
      isMobile: true,
      viewport: { width: 390, height: 844 },
    });
    const session = await page.context().newCDPSession(page);
    /** Each finger goes down at a position of the plot, and moves by a number of pixels. */
    const touch = async (...fingers: [x: number, y: number, across: number, down: number][]): Promise<void> => {
      const starts = await Promise.all(fingers.map(([x, y]) => pixelOf(page, x, y)));
      for (const share of [0, 0.25, 0.5, 0.75, 1]) {
        const touchPoints = fingers.map(([, , across, down], id) => ({
          id,
          x: starts[id][0] + share * across,
          y: starts[id][1] + share * down,
        }));
        await session.send("Input.dispatchTouchEvent", { type: share ? "touchMove" : "touchStart", touchPoints });
      }
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    await touch([0.5, 0, 3, 0]);
    expect(Number(await figureOf(page, "width"))).toBe(1);
    await touch([0.5, 0, 0, -80]);
    expect(Number(await figureOf(page, "width"))).toBeGreaterThan(1.1);
    expect(await page.evaluate(() => scrollY)).toBe(0);
    await touch([-1, -1, 2, 2]);
    expect(await countOf(page)).toBe(3);
    await touch([0, -0.8, 0, 1], [0, 0.8, 0, -1]);
    await touch([0, -0.9, 0, -150]);
    await page.waitForFunction(() => scrollY > 0);
    expect(await countOf(page)).toBe(3);
    await press(page, "Step");
    expect((await page.getByRole("application").boundingBox())?.y).toBeGreaterThan(0);
    expect(await axeFindings(page)).toEqual([]);
  });
});
