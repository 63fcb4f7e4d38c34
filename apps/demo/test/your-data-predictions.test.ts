// "Predict new rows": its flags, its unsure rows and its reasons.
import { loadModel, predictWithScores } from "@svm/core";
import { parseCsv } from "@svm/data";
import { describe, expect, test } from "vitest";
import { lacksBrowser } from "../../../test-support/browser.js";
import { axeFindings, downloaded, downloadedModel, press, useSite } from "./site.js";
import { table, upload, uploadNewRows } from "./uploads.js";

/** Only `a` matters, and near 0 the label is a matter of chance. */
const TRAINING = table("id,a,b,kind,label", 400, (k, a, b) => [
  `T${k}`,
  a,
  b,
  k % 3 ? "p" : "q",
  a + 0.4 * Math.sin(k * k) > 0 ? "up" : "down",
]);
const ODD_ROWS: Record<number, unknown[]> = { 10: [0.9, 5e9, "p"], 11: [0.9, 0, "<b>new</b>"] };
const LATER = table("id,a,b,kind", 20, (k, _, b) => [`N${k}`, ...(ODD_ROWS[k] ?? [0.9 - k / 11, b, "p"])]);

describe.skipIf(lacksBrowser).each([
  { width: 1440, height: 900 },
  { width: 375, height: 553 },
])("$width pixels wide", (viewport) => {
  const open = useSite();

  test("rows unlike the training rows are flagged, and a click on a row says why it got its prediction", async () => {
    const page = await open("view=your-data", { viewport });
    await upload(page, "a.csv", TRAINING);
    await press(page, "Train");
    await uploadNewRows(page, "later.csv", LATER);
    await page.getByText(/^line 12: "b" lies well past its training range/).waitFor();
    await page.getByText(/^line 13: "kind" has a value that training never saw.*: "<b>new<\/b>"/).waitFor();

    await page.getByRole("row", { name: "N0" }).getByRole("cell", { name: "up" }).click();
    const why = page.getByRole("region", { name: "Why this row" });
    expect(await why.locator("dt").first().innerText()).toBe("a = 0.9");
    const model = loadModel(await downloadedModel(page));
    const [{ a }] = model.contributions(parseCsv(LATER).rows.slice(0, 1), { label: "up" });
    expect(Number(await why.locator("dd").first().innerText())).toBeCloseTo(a, 2);
    await press(page, "Later");
    await page.getByText("9 to 16 of 20").waitFor();

    await page.getByLabel("Show").selectOption("Flagged rows (2)");
    expect(await page.locator(".predictions button").allInnerTexts()).toEqual(["N10", "N11"]);
    await page.getByRole("button", { name: "N11" }).press("Enter");
    await why.getByText("that training never saw").waitFor();
    await why.locator("dt").first().waitFor();
    const { rows } = parseCsv(await downloaded(page, "Download predictions"));
    expect(rows.filter(({ flags }) => flags).map(({ id }) => id)).toEqual(["N10", "N11"]);
    expect(await axeFindings(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
  });

  test("the unsure rows are the library's, and include the flagged ones", async () => {
    const page = await open("view=your-data", { viewport });
    await upload(page, "a.csv", TRAINING);
    await page.getByLabel("Call a row sure").selectOption("0.9");
    await press(page, "Train");
    expect(await page.innerText('[data-figure="sure"]')).toMatch(/sure of \d/);
    await uploadNewRows(page, "later.csv", LATER);
    await page.getByLabel("Show").selectOption("unsure");
    const unsure = await page.locator(".predictions button").allInnerTexts();
    expect(unsure).toEqual(expect.arrayContaining(["N10", "N11"]));
    expect(unsure).not.toContain("N0");
    const { isSure } = predictWithScores(loadModel(await downloadedModel(page)), parseCsv(LATER).rows);
    const { rows } = parseCsv(await downloaded(page, "Download predictions"));
    expect(rows.map(({ sure }) => sure)).toEqual(isSure.map(String));
    expect(unsure).toEqual(rows.filter((_, row) => !isSure[row]).map(({ id }) => id));
    await page.getByLabel("Threshold").press("End");
    await page.getByText("No row is marked as sure at another threshold").waitFor();
    await page.getByRole("columnheader", { name: "sure" }).waitFor({ state: "detached" });
  });
});
