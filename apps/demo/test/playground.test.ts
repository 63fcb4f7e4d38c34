import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { loadModel } from "@svm/core";
import { describe, expect, test } from "vitest";
import { lacksBrowser } from "../../../test-support/browser.js";
import { countOf, isPainted, pixelOf, SCREENS, TWO_POINTS } from "./plot.js";
import { axeFindings, DIST, downloadedModel, figureOf, PATIENCE, press, useSite } from "./site.js";

describe.skipIf(lacksBrowser)("the playground", () => {
  const open = useSite();

  test("loads under 220 kB gzipped, workers included", async () => {
    const page = await open();
    await figureOf(page, "train");
    const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    const addresses = [...fetched, ...page.workers().map((worker) => worker.url())];
    const files = [...new Set(["index.html", ...addresses.map((url) => url.split("/where/")[1])])];
    expect(files.join()).toMatch(/fit\.worker/);
    expect(files.join()).not.toMatch(/your-data|file\.worker/);
    expect(files.reduce((sum, file) => sum + gzipSync(readFileSync(join(DIST, file))).length, 0)).toBeLessThan(220_000);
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
    await expect.poll(painted, PATIENCE).toEqual([true, false, true]);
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
    await expect.poll(hasOrange, PATIENCE).toBe(true);
    await page.getByLabel("Kernel", { exact: true }).selectOption("rbf");
    await page.getByText("the RBF kernel's value").waitFor();
    await expect.poll(hasOrange, PATIENCE).toBe(false);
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

  describe.each(SCREENS)("on %s", (_, screen) => {
    test("says that a link is damaged, or cut between two points", async () => {
      const page = await open("kernel=linear&points=1jk1j", screen);
      expect(await page.getByRole("alert").innerText()).toMatch(/damaged.*Not read: points\./);
      const whole = await open(TWO_POINTS, screen);
      await whole.waitForURL(/check=/);
      const link = new URL(whole.url()).hash.slice(1);
      await whole.reload();
      expect(await figureOf(whole, "width")).toBe("1");
      expect(await whole.getByRole("alert").count()).toBe(0);
      const cut = await open(link.slice(0, -7), screen);
      expect(await cut.getByRole("alert").innerText()).toMatch(/cut short/);
    });

    test("gives ν-SVC a ν that suits, and one gap in the chart and the result", async () => {
      const page = await open("solver=smo", screen);
      await press(page, "Overlap");
      await page.getByLabel("Estimator").selectOption("NuSVC");
      await figureOf(page, "gap");
      expect(await page.locator(".result .notice").count()).toBe(0);
      await press(page, "Step");
      await page.getByLabel("Iteration").press("End");
      const gap = await figureOf(page, "gap");
      expect(Number(gap.replace("−", "-"))).toBeLessThan(1e-3);
      expect(await page.getByText(`ends at ${gap}`).count()).toBe(1);
    });

    test("has a card whose figures obey its formula, and says that probabilities move the boundary", async () => {
      const page = await open("estimator=LinearSVC&loss=squaredHinge", screen);
      await figureOf(page, "train");
      do await page.getByRole("application").press("n");
      while (!(await page.innerText(".point-card")).includes("α = 2Cξ"));
      const [, alpha, slack] = /α = ([\d.]+)\s+ξ = ([\d.]+)/.exec(await page.innerText(".point-card"));
      expect(Number(alpha) / (6 * Number(slack))).toBeCloseTo(1, 2);
      await page.getByLabel("Probabilities").check();
      await page.getByText("Probabilities move the boundary").waitFor();
    });

    test("keeps the keyboard on its point through an undo, and shows that it is picked up", async () => {
      const page = await open(`${TWO_POINTS}1p41p41`, screen);
      const plot = page.getByRole("application");
      for (const key of ["n", "Delete", "n", "Control+z", "Delete"]) await plot.press(key);
      await page.waitForURL(/points=15o1jk01p41p41$/);
      for (const key of ["n", "Enter", "Shift+ArrowUp"]) await plot.press(key);
      expect(await page.innerText(".point-card")).toMatch(/picked up \(−0.5, 0.16\)/);
      await plot.press("Escape");
      await plot.press("n");
      expect(await page.innerText(".point-card")).toMatch(/(?<!picked up) \(−0.5, 0\)/);
    });

    test("keeps the focus on Step at the last step, and slides C and γ back", async () => {
      const page = await open("preset=separable&size=10", screen);
      const step = page.getByRole("button", { name: "Step" });
      await figureOf(page, "train");
      await step.focus();
      while (await step.isEnabled()) {
        await page.keyboard.press("Enter");
        await figureOf(page, "train");
      }
      await page.keyboard.press("Enter");
      expect(await step.evaluate((button) => button === document.activeElement)).toBe(true);
      for (const name of ["C", "γ"]) {
        const slider = page.getByLabel(name, { exact: true });
        await slider.press("ArrowRight");
        expect(await slider.getAttribute("aria-valuetext")).toBe("4");
        await slider.press("ArrowLeft");
        expect(await slider.getAttribute("aria-valuetext")).toBe("3");
      }
    });

    test("brings a preset back after a regression and a reload", async () => {
      const page = await open("preset=xor", screen);
      await page.getByLabel("Estimator").selectOption("SVR");
      await page.waitForURL(/preset=curve/);
      await page.reload();
      await page.getByLabel("Estimator").selectOption("SVC");
      expect(await page.getByRole("button", { name: "XOR" }).getAttribute("aria-pressed")).toBe("true");
    });
  });
});
