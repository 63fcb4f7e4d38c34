// Finding things on the playground's plot.

import type { BrowserContextOptions, Page } from "playwright-core";

export async function pixelOf(page: Page, x: number, y: number): Promise<[number, number]> {
  const box = await page.getByRole("application").boundingBox();
  if (!box) throw new Error("The plot is not on the page.");
  return [box.x + box.width * (0.5 + x / 2.5), box.y + box.height * (0.5 - y / 2.5)];
}

/** Whether the plot shows a class's own colour at a spot. */
export const isPainted = (page: Page, x: number, y: number, label: number): Promise<boolean> =>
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

export const countOf = async (page: Page): Promise<number> => Number(await page.getAttribute(".plot", "data-points"));

/** A circle at (−0.5, 0) and a triangle at (0.5, 0), with a hard margin 1 wide. */
export const TWO_POINTS = "preset=blank&kernel=linear&hard=true&points=15o1jk01xg1jk1";

export const phone = (width: number, height: number): BrowserContextOptions => ({
  hasTouch: true,
  isMobile: true,
  viewport: { width, height },
});

export const SCREENS: [string, BrowserContextOptions][] = [
  ["a desktop", {}],
  ["a phone", phone(390, 844)],
];
