import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { lacksBrowser, launchBrowser, serveFolder } from "../../../test-support/browser.js";
import { CHROMIUM_GPU_FLAGS } from "../../../test-support/gpu.js";
import { ROOT } from "../../../test-support/workspace.js";

// More rows than a working set, so that the device chooses the sets.
const PROGRAM = `import { certify, SVC } from "./core/dist/index.js";
  import { openGpu } from "./gpu/dist/index.js";
  async function run() {
    const X = Array.from({ length: 1100 }, (_, k) => [Math.sin(k), Math.cos(7 * k)]);
    const y = X.map(([a, b]) => a * b > 0);
    const gpu = await openGpu();
    const model = await new SVC().fitAsync(X, y, { gpu });
    const [found, expected] = [await model.predictAsync(X, { gpu }), new SVC().fit(X, y).predict(X)];
    const agree = found.filter((label, row) => label === expected[row]).length;
    gpu.close();
    return [model.report.backend, certify(model, X, y).kktViolation <= 1e-3, agree >= 1099, gpu.internal.statistics.rounds > 0];
  }
  const outcome = run().catch((error) => error.message);
  if (globalThis.document) {
    const inWorker = new Promise((resolve) => { new Worker("main.js").onmessage = ({ data }) => resolve(data); });
    window.outcome = Promise.all([outcome, inWorker]);
  } else outcome.then(postMessage);`;

test.skipIf(lacksBrowser)("in Chromium, on a page that is not isolated and in a worker", async () => {
  const folder = mkdtempSync(join(tmpdir(), "svm-gpu-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const stdin = { contents: PROGRAM, resolveDir: `${ROOT}packages` };
  buildSync({ stdin, bundle: true, outfile: join(folder, "main.js"), logLevel: "error" });
  writeFileSync(join(folder, "index.html"), '<script src="main.js"></script>');
  const [site, browser] = [await serveFolder(folder), await launchBrowser(CHROMIUM_GPU_FLAGS)];
  onTestFinished(() => Promise.all([site.close(), browser.close()]));
  const page = await browser.newPage();
  await page.goto(site.url);
  expect(await page.evaluate("window.outcome")).toEqual(new Array(2).fill(["gpu", true, true, true]));
});
