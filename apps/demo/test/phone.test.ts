import type { Locator, Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { lacksBrowser } from "../../../test-support/browser.js";
import { countOf, phone, pixelOf, TWO_POINTS } from "./plot.js";
import { axeFindings, figureOf, press, useSite } from "./site.js";

/** Whether its top, middle and bottom are all on the screen, with nothing over them. */
const isInView = (locator: Locator): Promise<boolean> =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [0.05, 0.5, 0.95].every((share) =>
      element.contains(document.elementFromPoint(x + width / 2, y + share * height)),
    );
  });

/** A finger, as a place on the plot and a number of pixels across and down from there. */
type Finger = [x: number, y: number, across: number, down: number];

/** Each frame lists the fingers that are down. All lift after the last. */
async function touch(page: Page, frames: Finger[][]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const [left, top] = await pixelOf(page, 0, 0);
  const unit = (await pixelOf(page, 1, 0))[0] - left;
  for (const [k, fingers] of frames.entries()) {
    const touchPoints = fingers.map(([x, y, across, down], id) => ({
      id,
      x: left + unit * x + across,
      y: top - unit * y + down,
    }));
    const type = fingers.length > (frames[k - 1]?.length ?? 0) ? "touchStart" : "touchMove";
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

const swipe = (...fingers: Finger[]): Finger[][] =>
  [0, 0.25, 0.5, 0.75, 1].map((share) => fingers.map(([x, y, across, down]) => [x, y, share * across, share * down]));

describe.skipIf(lacksBrowser).each([
  [390, 844],
  [375, 553],
  [667, 375],
  [844, 390],
])("a phone of %i × %i", (width, height) => {
  const open = useSite();
  const screen = phone(width, height);

  test("shows the presets at once, and the plot beside every control", async () => {
    const page = await open("size=20", screen);
    await figureOf(page, "train");
    expect(await isInView(page.getByRole("button", { name: "Overlap" }))).toBe(true);
    for (const button of await page.locator(".plot button").all()) {
      const box = await button.boundingBox();
      expect(Math.min(box.width, box.height)).toBeGreaterThanOrEqual(44);
    }
    for (const name of ["Spirals", "Step", "Finish"]) {
      const button = page.getByRole("button", { name });
      await button.tap();
      await figureOf(page, "train");
      expect([await isInView(button), await isInView(page.getByRole("application"))]).toEqual([true, true]);
    }
    await page.getByLabel("γ", { exact: true }).tap();
    expect(await isInView(page.getByRole("application"))).toBe(true);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await page.evaluate(() => scrollTo(0, 0));
    expect(await axeFindings(page)).toEqual([]);
  });

  test("opens a lesson at its start, and leaves a point's card behind", async () => {
    const page = await open("view=tour", screen);
    await page.waitForSelector('[data-points="40"][data-fit="fitted"]');
    expect(await page.innerText(".legend")).not.toMatch(/SV/);
    await page.touchscreen.tap(...(await pixelOf(page, 0.5, 0.4)));
    await page.waitForSelector(".point-card");
    await press(page, "Next");
    expect(await page.locator(".point-card").count()).toBe(0);
    expect(await isInView(page.getByRole("heading", { name: "The widest margin" }))).toBe(true);
  });

  test("keeps a point's card off the plot, and closes it with a tap that adds nothing", async () => {
    const page = await open(TWO_POINTS, screen);
    const card = page.locator(".point-card");
    const tapAt = async (x: number, y: number): Promise<void> => page.touchscreen.tap(...(await pixelOf(page, x, y)));
    await figureOf(page, "train");
    for (const close of [() => card.tap(), () => tapAt(0.5, 0), () => tapAt(0, 1)]) {
      await tapAt(0.5, 0);
      expect(await isInView(card)).toBe(true);
      const [own, plot] = await Promise.all([card.boundingBox(), page.getByRole("application").boundingBox()]);
      expect(own.y >= plot.y + plot.height || own.x >= plot.x + plot.width).toBe(true);
      await close();
      await card.waitFor({ state: "detached" });
    }
    expect(await countOf(page)).toBe(2);
    await tapAt(0.5, 0);
    expect(await axeFindings(page)).toEqual([]);
  });

  test("tells a finger's tap, drag and scroll apart", async () => {
    const page = await open(TWO_POINTS, screen);
    await touch(page, swipe([-1, -1, 2, 2]));
    expect(await countOf(page)).toBe(3);
    await press(page, "Undo");
    await touch(page, swipe([0.5, 0, 3, 0]));
    expect(await figureOf(page, "width")).toBe("1");
    await touch(page, swipe([0.5, 0, 0, -80]));
    expect(Number(await figureOf(page, "width"))).toBeGreaterThan(1.1);
    expect(await page.evaluate(() => scrollY)).toBe(0);
    await touch(page, swipe([0, -0.9, 0, -150]));
    await page.waitForFunction(() => scrollY > 0);
    expect(await countOf(page)).toBe(2);
  });

  test.each(["Circles", "Erase"])("lets a pinch start on a point, with the tool %s", async (tool) => {
    const page = await open(TWO_POINTS, screen);
    await page.locator(".plot").getByRole("button", { name: tool }).tap();
    // The second finger lands after the first has begun to drag.
    await touch(page, [
      ...swipe([0.5, 0, 0, -40]),
      [
        [0.5, 0, 0, -40],
        [0, -0.8, 0, 0],
      ],
    ]);
    await touch(page, [[[0.5, 0, 0, 0]], ...swipe([0.5, 0, 50, 0], [0, -0.8, -50, 0])]);
    await page.waitForFunction(() => visualViewport.scale > 1);
    expect(await countOf(page)).toBe(2);
    expect(await figureOf(page, "width")).toBe("1");
    for (const name of ["Undo", "Redo"]) expect(await page.getByRole("button", { name }).isDisabled()).toBe(true);
  });
});
