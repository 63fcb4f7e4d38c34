// A loop that workers share. The "WebAssembly" function here is JavaScript, so that a test can see who did each item.
import { Worker } from "node:worker_threads";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { ParallelLoop } from "../src/wasm/parallel-loop.js";

const [{ text: LOOPS }] = buildSync({
  entryPoints: [new URL("../src/wasm/parallel-loop.ts", import.meta.url).pathname],
  ...{ bundle: true, write: false, format: "iife", globalName: "loops" },
}).outputFiles;

/** Shares ten items with one worker, whose loop is `body`. The caller holds its first item until the worker has one too. */
function share(body, timeout = 60_000) {
  const [doers, claimed] = [10, 1].map((length) => new Int32Array(new SharedArrayBuffer(4 * length)));
  const program = `${LOOPS}
    const { request, doers, claimed } = require("node:worker_threads").workerData;
    WebAssembly.Instance = class { exports = { loop(job, scratch, item) { Atomics.store(claimed, 0, 1); Atomics.notify(claimed, 0); ${body} } } };
    loops.serveLoops(request, 1);`;
  const broadcast = (request) => {
    const worker = new Worker(program, { eval: true, workerData: { request, doers, claimed } });
    onTestFinished(() => worker.terminate());
  };
  const own = (_job, scratch, item) => {
    Atomics.wait(claimed, 0, 0, 60_000);
    doers[item] = scratch;
  };
  const loop = new ParallelLoop(broadcast, { modules: [0] }, [own], timeout);
  const isDone = loop.run(own, { job: 0, scratch: 100, scratchStride: 10, count: 10, chunk: 1 });
  loop.close();
  return { isDone, doers: [...new Set(doers)].sort() };
}

test("the caller and a worker each do items, in scratch memory of their own", () => {
  // The worker holds its item until the caller has done one.
  expect(share("while (!doers.includes(100)) Atomics.wait(claimed, 0, 1, 1); doers[item] = scratch;")).toEqual({
    isDone: true,
    doers: [100, 110],
  });
});

test("the caller learns of a worker that fails, and of one that dies", () => {
  expect(share("throw new Error();").isDone).toBe(false);
  expect(share("process.exit();", 200).isDone).toBe(false);
});
