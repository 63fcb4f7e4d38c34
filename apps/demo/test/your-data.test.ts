import { loadModel } from "@svm/core";
import { formatLibsvm, toyData } from "@svm/data";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { lacksBrowser } from "../../../test-support/browser.js";
import { downloadedModel, press, seriousFindings, useSite } from "./site.js";

const MARKUP = "<img src=x onerror=alert(1)>";

const upload = (page: Page, name: string, text: string): Promise<void> =>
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
    expect(await page.locator(".confusion td").allInnerTexts()).toEqual(["", "10", "0", "0", "10"]);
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
    await page.getByLabel("Target").waitFor();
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
