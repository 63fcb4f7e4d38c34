import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadModel } from "@svm/core";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { lacksFirefox, launchFirefox, openInFirefox, serveFolder } from "../../../test-support/browser.js";
import { fixturePath } from "../../../test-support/data.js";
import { countOf, isPainted, pixelOf } from "./plot.js";
import { DIST, figureOf, PATIENCE, press, useSite } from "./site.js";
import { table, upload, uploadNewRows } from "./uploads.js";

/** Those can hang under WebDriver. The library then fits on the thread that it has, and the last test covers them. */
const withoutNestedWorkers = (url: URL, body: Buffer) =>
  url.pathname.includes(".worker-") ? `self.Worker = undefined;${body}` : body;

describe.skipIf(lacksFirefox)("in Firefox", () => {
  let downloads: string;
  const open = useSite(
    {},
    (site) => {
      downloads = mkdtempSync(join(tmpdir(), "svm-firefox-"));
      return launchFirefox(site, downloads);
    },
    withoutNestedWorkers,
  );
  afterAll(() => rmSync(downloads, { recursive: true, force: true }));
  // Playwright is not told of Firefox's downloads, so the tests wait for the files.
  const saved = (name: string): string => readFileSync(join(downloads, name), "utf8");

  test("the playground draws, drags, undoes, steps, searches and exports", async () => {
    const page = await open("preset=blank&kernel=linear&hard=true");
    await page.mouse.click(...(await pixelOf(page, -0.5, 0)));
    await press(page, "Triangles");
    await page.mouse.click(...(await pixelOf(page, 0.5, 0)));
    await page.mouse.down();
    await page.mouse.move(...(await pixelOf(page, 1, 0)), { steps: 4 });
    await page.mouse.up();
    expect(Number(await figureOf(page, "width"))).toBeCloseTo(1.5, 1);
    await expect.poll(() => isPainted(page, 1, 0, 1), PATIENCE).toBe(true);
    await press(page, "Download model");
    const predicted = () =>
      loadModel(saved("model.json")).predict([
        [0.1, 0],
        [0.4, 0],
      ]);
    await expect.poll(predicted, PATIENCE).toEqual([0, 1]);
    await press(page, "Undo");
    expect(Number(await figureOf(page, "width"))).toBeCloseTo(1, 1);
    await press(page, "Moons");
    await page.getByLabel("Hard margin").uncheck();
    await page.getByLabel("Kernel").selectOption("rbf");
    await figureOf(page, "train");
    await press(page, "Step");
    await page.getByText("SMO moved the ringed pair").waitFor();
    await page.click("summary");
    await page.waitForSelector('.heat[aria-busy="false"]');
    expect(await page.getByRole("button", { name: /^C 3, γ 3: 9\d$/ }).count()).toBe(1);
  });

  test("the tour runs to its end, and a reload keeps the playground's points", async () => {
    const page = await open("size=20");
    await page.mouse.click(...(await pixelOf(page, 1.15, 1.15)));
    await press(page, "Tour");
    for (let lesson = 1; lesson <= 7; lesson++) {
      await page.waitForSelector(`[aria-label^="${lesson}. "][aria-pressed="true"]`);
      expect(await figureOf(page, "train")).toMatch(/%/);
      if (lesson === 6) await page.getByRole("img", { name: /the plane that separates them/ }).waitFor();
      // By the keyboard, since a figure that arrives late can move the button from under a click.
      await page.getByRole("button", { name: "Next", exact: true }).press("Enter");
    }
    await page.waitForSelector('[aria-label^="8. "][aria-pressed="true"]');
    await page.waitForSelector('.learning[aria-busy="false"]');
    expect(Number.parseFloat(await figureOf(page, "Learned weights"))).toBeGreaterThan(95);
    await page.reload();
    await press(page, "To the playground");
    expect(await countOf(page)).toBe(21);
  });

  test("Your data reads each format, trains, tunes, predicts and explains", async () => {
    const page = await open("view=your-data");
    for (const [name, bytes] of [
      ["a.parquet", readFileSync(fixturePath("defaults/30-date-index.parquet"))],
      ["a.xlsx", readFileSync(fixturePath("defaults/25-workbook.xlsx"))],
      ["a.csv", table("a,b,label", 120, (_, a, b) => [a, b, a > 0 ? "up" : "down"])],
    ] as const) {
      await upload(page, name, bytes);
      await page.getByText(`${name}: `).waitFor();
      await press(page, "Train");
      expect(await page.innerText('[data-figure="held-out"]')).toMatch(/\d/);
    }
    await press(page, "Tune");
    await page.getByRole("region", { name: "What Tune found" }).waitFor();
    await uploadNewRows(page, "later.csv", "a,b\n0.9,0\n-0.9,5e9\n");
    await page.getByText('line 3: "b" lies well past its training range').waitFor();
    await press(page, "1");
    expect(await page.locator(".why dt").first().innerText()).toBe("a = 0.9");
    await press(page, "Download predictions");
    await expect.poll(() => saved("predictions.csv"), PATIENCE).toMatch(/^row,prediction,score,flags\n1,up,/);
  });
});

test.skipIf(lacksFirefox)(
  "in a Firefox that nothing drives, a worker's search runs on workers of its own",
  async () => {
    const points = Array.from({ length: 120 }, (_, k) => ({
      x: (k % 2) - 0.5 + Math.sin(k) / 5,
      y: Math.cos(7 * k),
      label: k % 2,
    }));
    const job = { points, testPoints: points, useless: 4, C: 10, gamma: 1 };
    const file = readdirSync(join(DIST, "assets")).find((name) => name.startsWith("learning.worker-"));
    const page = `<script>
    const worker = new Worker("assets/${file}", { type: "module" });
    const kinds = [];
    worker.onmessage = ({ data }) => {
      if (data === "ready") worker.postMessage(${JSON.stringify(job)});
      else if (data.nested) kinds.push(data.nested);
      else fetch("?" + new URLSearchParams({ score: data.learned?.testScore, nested: kinds.includes("result") }));
    };
  </script>`;
    const watch = `self.Worker = class extends Worker {
    constructor(url) { super(url); this.addEventListener("message", ({ data }) => self.postMessage({ nested: data.kind })); }
  };`;
    let report: URLSearchParams | undefined;
    const site = await serveFolder(DIST, {
      edit(url, body) {
        if (url.searchParams.has("score")) report = url.searchParams;
        return url.pathname === "/" ? page : watch + body;
      },
    });
    const close = openInFirefox(site.url);
    onTestFinished(() => close().finally(site.close));
    await expect.poll(() => report, PATIENCE).toBeDefined();
    expect(report.get("nested")).toBe("true");
    expect(Number(report.get("score"))).toBeGreaterThan(0.95);
  },
);
