import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { loadModel } from "@svm/core";
import { formatLibsvm, toyData } from "@svm/data";
import { fromOnnx } from "@svm/onnx";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { lacksBrowser } from "../../../test-support/browser.js";
import { fixturePath } from "../../../test-support/data.js";
import { axeFindings, downloaded, downloadedBytes, downloadedModel, press, useSite } from "./site.js";
import { upload } from "./uploads.js";

const MARKUP = "<img src=x onerror=alert(1)>";

function noisyRows(size: number): string {
  const { X, y } = toyData("overlap", { size, noise: 0.3 });
  return formatLibsvm(X, y);
}

describe.skipIf(lacksBrowser)("your data", () => {
  const open = useSite();

  test("tunes classes and trains a regression from a CSV file, whose text stays text", async () => {
    const page = await open("view=your-data");
    const { X, y } = toyData("separable", { size: 80 });
    await upload(page, "a.csv", `kind,a,b\n${X.map((row, k) => `${y[k] ? MARKUP : "plain"},${row}\n`).join("")}`);
    await page.getByLabel("Target").selectOption("kind");
    await press(page, "Tune");
    expect(await page.innerText('[data-figure="held-out"]')).toBe("100%");
    expect(await page.locator(".confusion td").allInnerTexts()).toEqual(["", "8", "0", "0", "8"]);
    expect(await page.innerText(".confusion")).toContain(MARKUP);
    expect(await page.locator("main img").count()).toBe(0);
    expect(loadModel(await downloadedModel(page)).predict([{ a: -0.5, b: -0.4 }])).toEqual(["plain"]);
    expect(await axeFindings(page)).toEqual([]);
    await page.getByLabel("Target").selectOption("b");
    await press(page, "Train");
    await page.getByRole("img", { name: /Residuals/ }).waitFor();
    expect(Number(await page.innerText('[data-figure="held-out"]'))).toBeGreaterThan(0.5);
  });

  test("gives the reader's message for a bad file, and cancels a long search", async () => {
    const page = await open("view=your-data");
    await upload(page, "bad.svm", "1 1:0.5 2:1\n-1 1:2 2:3\n1 1:<b>x</b>\n");
    expect(await page.getByRole("alert").innerText()).toMatch(/line 3.*<b>x<\/b>/is);
    await upload(page, "large.svm", noisyRows(20_000));
    await press(page, "Tune");
    await press(page, "Cancel");
    await page.getByText("Cancelled.").waitFor();
    expect(await page.getByRole("button", { name: "Train" }).isEnabled()).toBe(true);
  });

  test("keeps the last model through a cancel, and says what it is doing", async () => {
    const page = await open("view=your-data");
    await upload(page, "large.svm", noisyRows(6000));
    await press(page, "Train");
    const model = await downloadedModel(page);
    await press(page, "Tune");
    await page.getByText(/^Cross-validating: /).waitFor();
    expect(await page.getByRole("button", { name: "Download model" }).isDisabled()).toBe(true);
    await press(page, "Cancel");
    expect(await downloadedModel(page)).toBe(model);
  });

  test("names its own controls in a remedy, and they do what it says", async () => {
    const page = await open("view=your-data", { viewport: { width: 390, height: 844 } });
    const rows = Array.from(
      { length: 60 },
      (_, k) => `${k === 7 ? "unknown" : (k % 2) + k / 99},${k % 7},${k % 2 ? "NA" : k % 4 ? "EU" : "AS"}`,
    );
    await upload(page, "a.csv", `size,day,region\n${rows.join("\n")}\n`);
    expect(await page.getByRole("button", { name: "Train" }).isDisabled()).toBe(true);
    await page.getByLabel("Target").selectOption("region");
    await page
      .getByText(/list it as missing \(“Missing values”/)
      .first()
      .waitFor();
    await page.getByText("How the file is read").click();
    await page.getByText("Columns", { exact: true }).click();
    for (const [label, words] of [
      ["Missing values", "unknown"],
      ["Not missing", "NA"],
    ]) {
      await page.getByLabel(label).fill(words);
      await page.keyboard.press("Enter");
    }
    await page.getByLabel("day", { exact: true }).selectOption("ignore");
    await press(page, "Train");
    const model = loadModel(await downloadedModel(page));
    expect(model).toMatchObject({ classes: ["AS", "EU", "NA"] });
    expect(model.table?.map(({ type }) => type)).toEqual(["number", "ignore", "ignore"]);
    expect(await page.innerText("main")).not.toMatch(/--\w|notMissing/);
    expect(await axeFindings(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await page.getByLabel("Target").selectOption("size");
    expect(await page.getByRole("button", { name: "Download model" }).count()).toBe(0);
  });

  test("reads gzip of several members, and says when it is damaged", async () => {
    const page = await open("view=your-data");
    const member = gzipSync(noisyRows(50));
    await upload(page, "two.svm.gz", Buffer.concat([member, member]));
    await page.getByText("two.svm.gz: 100 rows").waitFor();
    const wrongChecksum = Buffer.from(member);
    wrongChecksum[member.length - 6] ^= 1;
    const cut = member.subarray(0, 99);
    for (const bytes of [cut, wrongChecksum, Buffer.concat([member, cut])]) {
      await upload(page, "bad.svm.gz", bytes);
      expect(await page.getByRole("alert").innerText()).toMatch(/damaged or cut off/);
    }
  });
});

describe.skipIf(lacksBrowser).each([
  { width: 1440, height: 900 },
  { width: 390, height: 844 },
])("the samples, $width pixels wide", (viewport) => {
  const open = useSite();
  const fitsAndIsClean = async (page: Page): Promise<void> => {
    expect(await axeFindings(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
  };

  test("a threshold moves the confusion matrix, the model and the predictions together", async () => {
    const page = await open("view=your-data", { viewport });
    await press(page, "Machine failures");
    const counts = async (): Promise<number[]> =>
      (await page.locator(".confusion td").allInnerTexts()).slice(1).map(Number);
    await page.waitForSelector('[data-figure="held-out"]');
    const before = await counts();
    expect(await page.locator(".bars dt").last().innerText()).toBe("plant");
    await page.getByLabel("Threshold").focus();
    for (let step = 0; step < 3; step++) await page.keyboard.press("PageUp");
    const [found, missed, falseAlarms] = await counts();
    expect(falseAlarms).toBeGreaterThan(before[2]);
    expect(found + missed).toBe(before[0] + before[1]);
    expect(await page.innerText('[data-figure="threshold"]')).toContain(`of its ${found + falseAlarms} calls`);

    const ids = ["007", "=1+1", "NA"];
    const rows = Array.from({ length: 90 }, (_, k) => ({
      plant: "west",
      torque: 30 + k / 2,
      "tool wear": 120,
      temperature: 25,
    }));
    const lines = rows.map((row, k) => [ids[k] ?? k, ...Object.values(row)].join(";").replace(".", ","));
    const buffer = Buffer.from(["ID;Plant;Torque;Tool wear;Temperature", ...lines].join("\n"));
    await page.getByLabel("Drop a second file").setInputFiles({ name: "new.csv", mimeType: "text/csv", buffer });
    const [header, ...written] = (await downloaded(page, "Download predictions"))
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    const model = loadModel(await downloadedModel(page));
    expect(await page.getByText("support vectors are training rows").count()).toBe(1);
    expect(header).toEqual(["ID", "prediction", "score"]);
    expect(written.slice(0, 3).map(([id]) => id)).toEqual(["007", "'=1+1", "NA"]);
    expect(written.map(([, prediction]) => prediction)).toEqual(model.predict(rows));
    expect(model.predict(rows)).not.toEqual(model.withThreshold(0).predict(rows));
    expect(loadModel(await downloadedBytes(page, "Download as bytes")).toJSON()).toEqual(model.toJSON());
    const onnxCode = page.context().waitForEvent("response", (response) => /onnx/.test(response.url()));
    expect(fromOnnx(await downloadedBytes(page, "Download as ONNX")).predict(rows)).toEqual(model.predict(rows));
    expect((await onnxCode).ok()).toBe(true);
    await page.getByText("numbers are float32.").waitFor();
    await fitsAndIsClean(page);
    await press(page, "Reset");
    expect(await counts()).toEqual(before);
  });

  test("a text is classified as it is typed, with the words that decided", async () => {
    const page = await open("view=your-data", { viewport });
    await press(page, "Support messages");
    const card = page.getByRole("region", { name: "Try a text" });
    for (const [text, topic, word] of [
      ["hello, where is the parcel", "delivery", "parcel"],
      [`${MARKUP} I forgot a password`, "account", "password"],
    ]) {
      await card.getByRole("textbox").fill(text);
      await card.locator('[aria-busy="false"]').getByText(topic).waitFor();
      expect(await card.locator(".bars dt").first().innerText()).toBe(word);
    }
    expect(await page.locator("main img").count()).toBe(0);
    await press(page, "Download as ONNX");
    expect(await page.getByRole("alert").innerText()).toMatch(/cannot be written as ONNX, because of the text column/);
    await fitsAndIsClean(page);
  });
});

describe.skipIf(lacksBrowser)("other models and files", () => {
  const open = useSite();

  test("a one-class model needs no target, and lists its outliers", async () => {
    const page = await open("view=your-data");
    const { X } = toyData("separable", { size: 80 });
    const objects = [...X, [9, 9]].map(([a, b]) => JSON.stringify({ a, b }));
    await upload(page, "points.jsonl", objects.join("\n"));
    await page.getByLabel("Estimator").selectOption("OneClassSVM");
    await press(page, "Train");
    expect(await page.getByRole("region", { name: "Outliers" }).innerText()).toMatch(/of the 81 rows are outliers/);
    expect(loadModel(await downloadedModel(page)).predict([{ a: 0, b: -9 }])).toEqual([-1]);
  });

  test("a one-class model is tuned beside a target of other labels, which it does not learn from", async () => {
    const page = await open("view=your-data");
    const { X } = toyData("separable", { size: 80 });
    await upload(
      page,
      "a.csv",
      `a,b,class\n${X.map((row, k) => `${row},${["red", "green", "blue"][k % 3]}`).join("\n")}`,
    );
    await page.getByLabel("Estimator").selectOption("OneClassSVM");
    await press(page, "Tune");
    expect(await page.getByRole("region", { name: "Outliers" }).innerText()).toMatch(/of the 80 rows are outliers/);
    expect(loadModel(await downloadedModel(page)).predict([{ a: 0, b: -9 }])).toEqual([-1]);
  });

  test("the keyboard's focus stays in the card when the columns have been measured", async () => {
    const page = await open("view=your-data");
    const rowOf = (k) => Array.from({ length: 60 }, (_, j) => [`x${j}`, Math.sin((k + 1) * (j + 1.5))]);
    const rows = Array.from({ length: 60 }, (_, k) => ({ ...Object.fromEntries(rowOf(k)), class: "ab"[k % 2] }));
    await upload(page, "wide.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
    await press(page, "Train");
    await page.getByRole("button", { name: "Measure the 60 columns" }).press("Enter");
    await page.getByText("These are the first 15 of 60").waitFor();
    expect(await page.evaluate(() => document.activeElement.id)).toBe("importance-title");
  });

  test("a regression on classes is refused in words, on the screen of a small phone", async () => {
    const page = await open("view=your-data", { viewport: { width: 375, height: 667 } });
    await upload(page, "a.csv", `size,class\n${"1,low\n2,high\n".repeat(10)}`);
    await page.getByLabel("Estimator").selectOption("SVR");
    await page.getByRole("button", { name: "Train" }).evaluate((button) => button.scrollIntoView({ block: "end" }));
    await press(page, "Train");
    expect(await page.getByRole("alert").innerText()).toMatch(/"class" has words such as "low".*“Estimator”: C-SVC/);
    const { y, height } = await page.getByRole("alert").boundingBox();
    expect(y + height).toBeLessThan(668);
  });

  test("a file with bare quotes is read by the control that its message names", async () => {
    const page = await open("view=your-data");
    await upload(page, "notes.csv", 'label,note\na,"Call me\nb,fine\na,see you\n');
    expect(await page.getByRole("alert").innerText()).toContain("“Quotes”: Are ordinary characters");
    await page.getByText("How the file is read").click();
    await page.getByLabel("Quotes").selectOption("false");
    await page.getByText("notes.csv: 3 rows").waitFor();
  });

  test("trains on a workbook, and on sets of labels", async () => {
    const page = await open("view=your-data");
    await upload(page, "a.xlsx", readFileSync(fixturePath("defaults/25-workbook.xlsx")));
    await press(page, "Train");
    expect(loadModel(await downloadedModel(page)).kind).toBe("classifier");
    await upload(page, "b.csv", readFileSync(fixturePath("defaults/09-joined-labels.csv")));
    await page.getByText(/b\.csv: \d+ rows/).waitFor();
    await page.getByLabel("Target").selectOption("labels");
    await press(page, "Train");
    expect(loadModel(await downloadedModel(page)).classes).toHaveLength(5);
    expect(await axeFindings(page)).toEqual([]);
  });

  test("a table in order of date is scored on the latest rows, and says which control shuffles it", async () => {
    const page = await open("view=your-data");
    const lines = Array.from(
      { length: 100 },
      (_, k) => `${new Date(864e5 * k).toJSON().slice(0, 10)},${k + Math.sin(k)}`,
    );
    await upload(page, "trend.csv", ["day,target", ...lines].join("\n"));
    await press(page, "Train");
    await page.getByText("(“Hold out the latest rows, by”: None: shuffle them)").waitFor();
    await page.getByLabel("Hold out the latest rows, by").selectOption("None: shuffle them");
    await press(page, "Train");
    await expect.poll(() => page.getByText("The rows are sorted by").count()).toBe(0);
    expect(Number(await page.innerText('[data-figure="held-out"]'))).toBeGreaterThan(0.9);
  });

  test("a second file that lacks a column or a header is refused, and the next is read", async () => {
    const page = await open("view=your-data");
    await press(page, "House prices");
    for (const [text, message] of [
      ["district,area,rooms\ncentre,80,3\n", /new.csv: The file lacks the column "age"/],
      ["centre,80,3,10\nvillage,90,4,20\n", /needs a first line/],
    ] as const) {
      const file = { name: "new.csv", mimeType: "text/csv", buffer: Buffer.from(text) };
      await page.getByLabel("Drop a second file").setInputFiles(file);
      await page.getByRole("alert").getByText(message).waitFor();
    }
    await press(page, "Use new rows of the sample");
    expect(await downloaded(page, "Download predictions")).toMatch(/^id,prediction\nH2001,\d{5}/);
  });
});

/** Runs first in a worker and in all that it starts. A thread announces itself on finishing a chunk of shared rows. */
const WATCH = `(function watch() {
  const [Original, sub, channel] = [Blob, Atomics.sub, new BroadcastChannel("rows")];
  Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 });
  self.Blob = function (parts, options) { return new Original(["(" + watch + ")();", ...parts], options); };
  Atomics.sub = (...given) => { channel.postMessage(location.href); return sub(...given); };
})()`;

describe.skipIf(lacksBrowser)("a cross-origin isolated page", () => {
  const open = useSite({ "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" });

  test("shares a large fit's rows among threads", async () => {
    const page = await open("view=your-data");
    await page.evaluate(
      'window.threads = new Set(); window.channel = new BroadcastChannel("rows"); channel.onmessage = ({ data }) => threads.add(data); 0',
    );
    await upload(page, "large.svm", noisyRows(16_000));
    await page.getByLabel("Estimator").waitFor();
    await page
      .workers()
      .find((worker) => worker.url().includes("file.worker"))
      ?.evaluate(WATCH);
    await press(page, "Train");
    await page.waitForSelector('[data-figure="held-out"]');
    // The file's own worker only predicts, and has no blob: address.
    expect(await page.evaluate("[...threads].filter((url) => url.startsWith('blob:')).length")).toBeGreaterThanOrEqual(
      2,
    );
  });
});
