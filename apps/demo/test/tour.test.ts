import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { lacksBrowser } from "../../../test-support/browser.js";
import { countOf, isPainted, pixelOf, SCREENS, TWO_POINTS } from "./plot.js";
import { axeFindings, figureOf, ON_PURPOSE, PATIENCE, press, useSite } from "./site.js";

/** The colour in the middle of each cell of the Gram matrix. The strip at the edge holds the class marks. */
const gramCells = (page: Page, rows: number): Promise<number[]> =>
  page.locator(".gram canvas").evaluate((canvas: HTMLCanvasElement, count) => {
    const pixel = (k: number): number => 12 + ((canvas.width - 12) * (k + 0.5)) / count;
    return Array.from({ length: count * count }, (_, cell) => {
      const { data } = canvas.getContext("2d").getImageData(pixel(cell % count), pixel(Math.floor(cell / count)), 1, 1);
      return new Uint32Array(data.buffer)[0];
    });
  }, rows);

async function accuracies(page: Page): Promise<number[]> {
  await page.waitForSelector('.learning[aria-busy="false"]');
  return (await page.locator(".learning [data-figure]").allInnerTexts()).map(Number.parseFloat);
}

describe.skipIf(lacksBrowser).each(SCREENS)("the tour on %s", (_, screen) => {
  const open = useSite();

  test("has lessons that each do what they say", async () => {
    const page = await open("view=tour", screen);
    for (let lesson = 1; lesson <= 7; lesson++) {
      await page.waitForSelector(`[aria-label^="${lesson}. "][aria-pressed="true"]`);
      expect(await page.locator("math").count()).toBeGreaterThan(0);
      expect(await figureOf(page, "train")).toMatch(/%/);
      if (lesson === 1) {
        await page.getByRole("application").press("n");
        expect(await page.innerText(".point-card")).toMatch(/^[^ξ]*f\(x\)[^ξ]*$/);
      }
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
    expect(await page.innerText(".step-note")).toMatch(/objective ([\d.]+)\. The QP reaches \1,/);
    expect(await axeFindings(page)).toEqual([]);
  });

  test("shows useless columns spoil a boundary, and learned weights bring it back", async () => {
    const page = await open("view=tour&lesson=8", screen);
    const [spoilt, learned] = await accuracies(page);
    expect(spoilt).toBeLessThan(80);
    expect(learned).toBeGreaterThan(95);
    expect(await axeFindings(page)).toEqual([]);
    await page.getByLabel("Useless columns").fill("0");
    expect((await accuracies(page))[0]).toBe(Number.parseFloat(await figureOf(page, "test")));
    await page.getByLabel("Estimator").selectOption("SVR");
    await page.locator(".learning").getByText("Add points of at least two classes").waitFor();
  });

  test("draws a Gram matrix again after every point was erased", async () => {
    const page = await open("view=tour&lesson=5", screen);
    await page.waitForSelector('[data-points="20"]');
    for (let left = 20; left > 0; left--) {
      await page.getByRole("application").press("n");
      await page.keyboard.press("Delete");
    }
    await page.getByText("Add a point, and the matrix").waitFor();
    await page.mouse.click(...(await pixelOf(page, 0.5, 0.5)));
    await expect.poll(() => gramCells(page, 1), PATIENCE).not.toEqual([0]);
    await press(page, "Playground");
    await page.waitForSelector('[data-points="120"]');
  });

  test("recolours one row and one column of the Gram matrix when a point is dragged far", async () => {
    const page = await open(`view=tour&lesson=5&${TWO_POINTS}1p41p41`, screen);
    await expect.poll(async () => (await gramCells(page, 3))[0], PATIENCE).not.toBe(0);
    const before = await gramCells(page, 3);
    await page.mouse.move(...(await pixelOf(page, 0.2, 0.2)));
    await page.mouse.down();
    await page.mouse.move(...(await pixelOf(page, 1.1, 1.1)));
    await page.mouse.up();
    const changed = async (): Promise<number[]> =>
      (await gramCells(page, 3)).flatMap((colour, cell) => (colour === before[cell] ? [] : [cell]));
    await expect.poll(changed, PATIENCE).toEqual([2, 5, 6, 7, 8]);
  });

  test("keeps the drawn points of both parts through a reload", async () => {
    const page = await open("size=20", screen);
    await page.mouse.click(...(await pixelOf(page, 1.15, 1.15)));
    await press(page, "Tour");
    await page.waitForSelector('[data-points="40"]');
    await page.mouse.click(...(await pixelOf(page, -1.15, -1.15)));
    await page.waitForURL(/points=/);
    await page.reload();
    await page.waitForSelector('.tour [data-points="41"]');
    await press(page, "Playground");
    expect(await countOf(page)).toBe(21);
    await page.reload();
    await press(page, "Tour");
    await page.getByRole("heading", { name: "Many lines" }).waitFor();
    expect(await countOf(page)).toBe(41);
  });

  test("stops Play at the end of its lesson", async () => {
    const page = await open("view=tour&lesson=6", screen);
    await page.waitForSelector('[data-points="100"][data-fit="fitted"]');
    // Play waits for each fit, so without answers it is still on when the lesson changes.
    for (const worker of page.workers())
      if (worker.url().includes("fit.worker")) await worker.evaluate("self.onmessage = null");
    await press(page, "Play");
    await page.getByRole("button", { name: "Pause" }).waitFor();
    await press(page, "Next");
    await page.waitForSelector('[data-points="60"]');
    expect(await page.getByRole("button", { name: "Pause" }).count()).toBe(0);
    await figureOf(page, "train");
    expect(await page.getByLabel("Epoch", { exact: true }).inputValue()).toBe("1");
  });

  test("says that a figure failed, and goes on working", async () => {
    const page = await open("view=tour&lesson=4", screen);
    await page.evaluate(`window.real = ImageData; ImageData = function () { throw new Error("${ON_PURPOSE}") }; 0`);
    await press(page, "Next");
    expect(await page.getByRole("alert").innerText()).toBe(`The figure could not be shown. ${ON_PURPOSE}`);
    expect(await axeFindings(page)).toEqual([]);
    await page.evaluate("ImageData = real; 0");
    await press(page, "Try again");
    await expect.poll(async () => (await gramCells(page, 20))[0], PATIENCE).not.toBe(0);
  });

  test("says that its workers failed, and starts them again", async () => {
    const page = await open(`view=tour&lesson=8&${TWO_POINTS}`, screen);
    const body = `throw new Error("${ON_PURPOSE}")`;
    await page.context().route(/\.worker-/, (route) => route.fulfill({ contentType: "text/javascript", body }));
    await page.reload();
    await page.getByText("The plot could not be shown").waitFor();
    for (const part of [".result", ".learning"]) await page.locator(part).getByText("The worker that trains").waitFor();
    await page.context().unrouteAll();
    await page.getByLabel("Hard margin").uncheck();
    expect(await figureOf(page, "train")).toBe("100%");
    await expect.poll(() => isPainted(page, 0.5, 0, 1), PATIENCE).toBe(true);
    await page.mouse.click(...(await pixelOf(page, -1, 0)));
    await page.getByText("needs at least 5 points of each class").waitFor();
  });
});
