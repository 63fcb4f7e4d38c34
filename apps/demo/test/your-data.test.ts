import { gzipSync } from "node:zlib";
import { loadModel } from "@svm/core";
import { formatLibsvm, toyData } from "@svm/data";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { lacksBrowser } from "../../../test-support/browser.js";
import { downloadedModel, press, seriousFindings, useSite } from "./site.js";

const MARKUP = "<img src=x onerror=alert(1)>";

const upload = (page: Page, name: string, text: string | Buffer): Promise<void> =>
  page.setInputFiles('[type="file"]', { name, mimeType: "text/plain", buffer: Buffer.from(text) });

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
    expect(await seriousFindings(page)).toEqual([]);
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
    expect(await seriousFindings(page)).toEqual([]);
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
