// Hosts that are imitated here. test/runtimes runs those that can be installed.
import { parseCsv, parseCsvStream, parseLibsvmStream } from "@svm/data";
import { Random } from "@svm/linalg";
import { afterEach, expect, test, vi } from "vitest";
import { randomClasses } from "../../../test-support/samples.js";
import { loadModel, SVC } from "../src/index.js";
import { checkMemory } from "../src/training/memory.js";

afterEach(() => vi.restoreAllMocks());

const { X, y } = randomClasses(new Random(1), 3000, 20);

function limitMemory(isRefused) {
  const { Memory } = WebAssembly;
  return vi.spyOn(WebAssembly, "Memory").mockImplementation(function limited(request) {
    if (isRefused(request)) throw new RangeError("Out of memory");
    return new Memory(request);
  });
}

// It comes first, since a later fit would reuse an earlier one's memory.
test("a fit that is refused all WebAssembly memory warns that it was slow", () => {
  limitMemory(() => true);
  const { report } = new SVC({ backend: "wasm" }).fit(X.slice(0, 100), y.slice(0, 100));
  expect([report.backend, report.warnings.map(({ code }) => code)]).toEqual(["plain", ["NO_WASM_MEMORY"]]);
});

test("as on iOS, where a large shared memory is refused, a fit and a prediction stay in WebAssembly", () => {
  const requests = limitMemory(({ shared, maximum }) => shared && maximum > 4096);
  const model = new SVC({ backend: "wasm", threads: 2 }).fit(X, y);
  loadModel(model.toJSON(), { backend: "wasm", threads: 2 }).predict([...X, ...X, ...X]);
  expect([model.report.backend, model.report.warnings]).toEqual(["wasm", []]);
  expect(requests.mock.calls.some(([{ shared }]) => shared)).toBe(true);
  expect(requests.mock.results.filter(({ type }) => type === "throw")).toEqual([]);
});

test.each([
  ["throw", () => JSON.parse("")],
  ["give 0", () => ({ totalmem: () => 0, getHeapStatistics: () => ({ heap_size_limit: 0 }) })],
])("where Node's modules are stand-ins that %s, nothing is refused for memory", (_, standIn) => {
  vi.spyOn(process, "constrainedMemory").mockReturnValue(0);
  vi.spyOn(process, "getBuiltinModule").mockImplementation(standIn);
  expect(parseCsv("a,b\n1,2\n").rows).toEqual([{ a: 1, b: 2 }]);
  expect(() => checkMemory(2 ** 28, "This fit", [])).not.toThrow();
});

/** As in Safari, it has no async iterator. */
function safariStream(source) {
  const stream = new ReadableStream(source);
  return Object.defineProperty(stream, Symbol.asyncIterator, { value: undefined });
}

test("a stream with no iterator is read, cancelled if it is left early, and passes on its error", async () => {
  const cancel = vi.fn();
  const endless = safariStream({ pull: (to) => to.enqueue("1 1:2\n".repeat(1e4)), cancel });
  for await (const { y } of parseLibsvmStream(endless)) {
    expect(y[0]).toBe(1);
    break;
  }
  expect([cancel.mock.calls.length, endless.locked]).toEqual([1, false]);
  const failing = safariStream({ pull: (to) => to.error(new Error("offline")) });
  await expect(parseCsvStream(failing).next()).rejects.toThrow("offline");
});
