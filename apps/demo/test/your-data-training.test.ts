// What "Your data" reads, chooses and learns, and how it says so.
import { readFileSync } from "node:fs";
import { loadModel } from "@svm/core";
import { describe, expect, test } from "vitest";
import { lacksBrowser } from "../../../test-support/browser.js";
import { fixturePath } from "../../../test-support/data.js";
import { axeFindings, downloadedModel, press, useSite } from "./site.js";
import { table, upload, uploadNewRows } from "./uploads.js";

describe.skipIf(lacksBrowser).each([
  { width: 1440, height: 900 },
  { width: 375, height: 553 },
])("$width pixels wide", (viewport) => {
  const open = useSite();

  test("Parquet and workbooks are trained on and predicted, and their readers load only then", async () => {
    const page = await open("view=your-data", { viewport });
    for (const [name, split] of [
      ["30-date-index.parquet", /the latest \d+ rows by .* the file's index of dates/],
      ["25-workbook.xlsx", /chosen at random/],
    ] as const) {
      const bytes = readFileSync(fixturePath(`defaults/${name}`));
      const reader = page.context().waitForEvent("request", (request) => /\/read-/.test(request.url()));
      await upload(page, name, bytes);
      await reader;
      await page.getByText(`${name}: `).waitFor();
      await press(page, "Train");
      expect(await page.innerText('[data-figure="split"]')).toMatch(split);
      await uploadNewRows(page, "later", bytes);
      await page.getByText(/^later: \d+ predictions/).waitFor();
    }
    await upload(page, "cut.parquet", readFileSync(fixturePath("formats/plants.parquet")).subarray(0, 200));
    expect(await page.getByRole("alert").innerText()).toMatch(/Is it cut off/);
  });

  test("the split is named with its reason, and the control that it names changes it", async () => {
    const page = await open("view=your-data", { viewport });
    const cellsOf = (k: number, a: number): unknown[] => [`P${100 + (k % 30)}`, a, k % 2 ? "ill" : "well"];
    await upload(page, "visits.csv", table("patient_id,a,label", 150, cellsOf));
    await press(page, "Train");
    expect(await page.innerText('[data-figure="split"]')).toMatch(
      /whole groups of "patient_id".*repeating identifiers.*“Keep rows together, by”: None: split them freely/,
    );
    await page.getByLabel("Keep rows together, by").selectOption("None: split them freely");
    await press(page, "Train");
    expect(await page.innerText('[data-figure="split"]')).toMatch(/^The score is from 30 rows chosen at random, with/);
  });

  test("Tune shows the weights that it learned, and the useless columns come last", async () => {
    const page = await open("view=your-data", { viewport });
    const noise = (k: number): string[] => [3, 5, 11, 17].map((step) => Math.sin(k * k * step).toFixed(3));
    const cellsOf = (k: number, a: number, b: number): unknown[] => [...noise(k), a, b, a * b > 0 ? "same" : "other"];
    await upload(page, "xor.csv", table("n1,n2,n3,n4,a,b,label", 250, cellsOf));
    await press(page, "Tune");
    const card = page.getByRole("region", { name: "What Tune found" });
    await card.waitFor({ timeout: 100_000 });
    const names = await card.locator("dt").allInnerTexts();
    const shares = (await card.locator("dd").allInnerTexts()).map(Number.parseFloat);
    expect(names.slice(0, 2).sort()).toEqual(["a", "b"]);
    const weights = new Map(loadModel(await downloadedModel(page)).table.map(({ name, weight }) => [name, weight]));
    const total = names.reduce((sum, name) => sum + weights.get(name), 0);
    expect(shares).toEqual(names.map((name) => expect.closeTo((100 * weights.get(name)) / total, 0)));
    expect(await axeFindings(page)).toEqual([]);
  });

  test("a column for each label can be chosen", async () => {
    const page = await open("view=your-data", { viewport });
    const cellsOf = (k: number, a: number, b: number): unknown[] => [a, b, k % 2, Number(a > 0), b > 0 ? "yes" : "no"];
    await upload(page, "tags.csv", table("a,b,odd,right,top", 80, cellsOf));
    await page.getByLabel("Target").selectOption("right");
    await page.getByText("Predict more labels with it").click();
    await page.getByRole("checkbox", { name: "top" }).check();
    await page.getByText("tags.csv: 80 rows, 3 features").waitFor();
    await press(page, "Train");
    expect(loadModel(await downloadedModel(page)).predict([{ a: 0.8, b: 0.8, odd: 0 }])).toEqual([["right", "top"]]);
    expect(await axeFindings(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
  });

  test("messages name the file's columns and the page's controls", async () => {
    const page = await open("view=your-data", { viewport });
    await upload(
      page,
      "a.csv",
      table("size,class", 40, (k, a) => [a, k % 2 ? "NA" : "EU"]),
    );
    await press(page, "Train");
    expect(await page.getByRole("alert").innerText()).toMatch(/^"class" has only one class, "EU".*“Not missing”\)\.$/);
    await page.getByText("How the file is read").click();
    await page.getByLabel("Not missing").fill("NA");
    await page.keyboard.press("Enter");
    await press(page, "Train");
    expect(loadModel(await downloadedModel(page)).classes).toEqual(["EU", "NA"]);
    await page.getByLabel("Lines above the table").fill("two");
    await page.keyboard.press("Enter");
    expect(await page.getByRole("alert").innerText()).toBe(
      '“Lines above the table” must be a whole number ≥ 0, got "two".',
    );
  });

  test("the first Train on messages with no header predicts their label", async () => {
    const page = await open("view=your-data", { viewport });
    const cellsOf = (k: number): string[] => (k % 2 ? ["ham", `see you at ${k}`] : ["spam", `win a prize of ${k}`]);
    await upload(page, "sms.csv", table("", 80, cellsOf));
    await press(page, "Train");
    expect(loadModel(await downloadedModel(page)).classes).toEqual(["ham", "spam"]);
  });
});

describe.skipIf(lacksBrowser)("a budget", () => {
  const open = useSite();

  test("makes Tune read only the rows that it has time for, and says so", async () => {
    const page = await open("view=your-data");
    await upload(
      page,
      "large.csv",
      table("a,b,label", 40_000, (_, a, b) => [a, b, a > b ? "up" : "down"]),
    );
    await page.getByLabel("Time for Tune").selectOption("5 seconds");
    await press(page, "Tune");
    await page.getByText(/all 40000 rows would not end in time.*“Time for Tune”/).waitFor({ timeout: 100_000 });
  });
});
