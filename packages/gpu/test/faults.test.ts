// What can go wrong with a device gives a clear error, or the right model.
import { CsrMatrix, Random, range } from "@svm/linalg";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { lacksGpu } from "../../../test-support/gpu.js";
import { randomClasses } from "../../../test-support/samples.js";
import { certify, gridSearch, SVC, withDecisions } from "../../core/dist/index.js";
import { openWithin } from "../src/open.js";
import { intercept, openSmallGpu } from "./open.js";

const { X, y } = randomClasses(new Random(1), 300, 4);
const failsWith = (promise, code, pattern) =>
  expect(promise).rejects.toMatchObject({ name: "SvmError", code, message: expect.stringMatching(pattern) });

async function open(...given) {
  const gpu = await openSmallGpu(...given);
  onTestFinished(gpu.close);
  return gpu;
}

test("no adapter", () => failsWith(openWithin({ requestAdapter: async () => null }, {}), "NOT_AVAILABLE", /no GPU/));

test.skipIf(lacksGpu)(
  "a device that answers on a timer, as Firefox's does, is worth only very large fits",
  async () => {
    const openWithDelays = (delays) => {
      // The clock moves only while the device is asked, so that a busy machine changes nothing.
      let now = 0;
      const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
      const delayAnswers = (device) =>
        intercept(device, "createBuffer", (create, given) => {
          const buffer = create(given);
          intercept(buffer, "mapAsync", (map, ...range) => {
            now += delays.shift();
            return map(...range);
          });
          return buffer;
        });
      return open({ hasWorkgroupMemory: false }, delayAnswers, { isFallbackAdapter: false }).finally(() =>
        clock.mockRestore(),
      );
    };
    expect(await openWithDelays([7, 100, 101])).toMatchObject({ roundTripMs: 100, fewestRows: 400_000 });
    expect(await openWithDelays([60, 0.5, 0.25])).toMatchObject({ roundTripMs: 0.5, fewestRows: 2000 });
    expect((await open()).fewestRows).toBe(Infinity);
  },
);

describe.skipIf(lacksGpu)("a device that stays usable", () => {
  let [gpu, device] = [];
  beforeAll(async () => {
    gpu = await openSmallGpu({ memoryBytes: 2 ** 24 }, (opened) => {
      device = opened;
    });
  });
  afterEach(async () => {
    expect(gpu.internal.statistics.bytesHeld).toBe(0);
    expect((await new SVC().fitAsync(X.slice(0, 40), y.slice(0, 40), { gpu })).report.backend).toBe("gpu");
  });
  afterAll(() => gpu.close());

  test("sparse rows that would not fit as dense ones", () => {
    const wide = new CsrMatrix(3000, 3000, range(3001), range(3000), new Float64Array(3000).fill(1));
    const fit = new SVC().fitAsync(
      wide,
      range(3000).map((k) => k % 2),
      { gpu },
    );
    return failsWith(fit, "TOO_LARGE", /Made dense, these 3000 rows of 3000 columns need 35 MB.*16 MB.*memoryMb/);
  });

  test("too little memory on the device itself", async () => {
    const { popErrorScope } = device;
    const filters = [];
    intercept(device, "pushErrorScope", (push, filter) => [filters.push(filter), push(filter)]);
    intercept(device, "popErrorScope", (pop) => (filters.pop() === "out-of-memory" ? pop().then(() => ({})) : pop()));
    await failsWith(new SVC().fitAsync(X, y, { gpu }), "TOO_LARGE", /too little free memory/);
    device.popErrorScope = popErrorScope;
  });

  test("a command that the device refuses", async () => {
    const { createBindGroup } = device;
    intercept(device, "createBindGroup", (create, given) => create({ ...given, entries: given.entries.slice(1) }));
    await failsWith(new SVC().fitAsync(X, y, { gpu }), "GPU_FAILED", /refused its work/);
    device.createBindGroup = createBindGroup;
  });

  test("progress rises to 1, and an abort ends a fit, a search or a prediction", async () => {
    const fractions = [];
    const model = await new SVC().fitAsync(X, y, { gpu, onProgress: ({ fraction }) => fractions.push(fraction) });
    expect([fractions.length > 5, fractions.at(-1), fractions]).toEqual([true, 1, fractions.toSorted((a, b) => a - b)]);
    for (const start of [
      (options) => new SVC().fitAsync(X, y, options),
      (options) => gridSearch(new SVC(), { C: [1, 2] }, X, y, options),
      (options) => model.predictAsync(X, options),
    ]) {
      // The abort comes while the device is at work.
      const [controller, { submit }] = [new AbortController(), device.queue];
      intercept(device.queue, "submit", (send, commands) => [
        send(commands),
        queueMicrotask(() => controller.abort("stop")),
      ]);
      await expect(start({ gpu, signal: controller.signal })).rejects.toBe("stop");
      device.queue.submit = submit;
    }
  });
});

describe.skipIf(lacksGpu)("a device that does not", () => {
  test("a lost device ends a whole search, and every later call", async () => {
    let device;
    const gpu = await open({}, (opened) => {
      device = opened;
    });
    const search = gridSearch(new SVC(), { gamma: [1, 2] }, X, y, { gpu, onProgress: () => device.destroy() });
    await failsWith(search, "GPU_FAILED", /was lost/);
    await failsWith(new SVC().fit(X, y).predictAsync(X, { gpu }), "GPU_FAILED", /was lost/);
  });

  test("closing ends a fit that waits for an answer which never comes, and frees the memory", async () => {
    const gpu = await open({}, (device) =>
      intercept(device.queue, "onSubmittedWorkDone", () => new Promise(() => setTimeout(gpu.close))),
    );
    await failsWith(new SVC().fitAsync(X, y, { gpu }), "GPU_FAILED", /has been closed/);
    expect(gpu.internal.statistics.bytesHeld).toBe(0);
  });

  test("a driver that computes wrong values gives no wrong model and no wrong prediction", async () => {
    const gpu = await open({}, (device) =>
      intercept(device, "createShaderModule", (create, { code }) =>
        create({ code: code.replace("-2.0 *", "-2.01 *") }),
      ),
    );
    for (const { X: rows, y: labels } of [{ X, y }, randomClasses(new Random(2), 150, 4, 3)]) {
      const model = await new SVC().fitAsync(rows, labels, { gpu });
      expect(model.report.warnings.map(({ code }) => code)).toEqual(["FINISHED_ON_CPU"]);
      expect(certify(model, rows, labels).kktViolation).toBeLessThanOrEqual(1e-3);
      const scores = (own) => own.pairwiseDecisions(rows);
      expect(await withDecisions(model, rows, { gpu }, scores)).toEqual(scores(model));
    }
  });
});
