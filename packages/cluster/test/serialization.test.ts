import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DataCache } from "../src/data-cache.js";
import { serializeData } from "../src/data-transfer.js";
import { hashOf, toBytes } from "../src/serialization.js";
import { readData } from "../src/validation.js";

const dataOf = (rows, y) => ({
  rows,
  y,
  weights: new Float64Array(y.length),
  foldOf: new Int32Array(y.length),
  splitting: {},
});
const received = (data) => readData(Buffer.concat(serializeData(data).parts));

test("awkward cells and labels arrive exactly", () => {
  const cells = [Infinity, NaN, -0, 5e-324, 2n ** 70n, "1", true, null, undefined, "\ud800", new Date(-1)];
  const data = dataOf(
    cells.map((cell) => ({ ["__proto__"]: cell })),
    cells,
  );
  expect(isDeepStrictEqual(received(data), data)).toBe(true);
});

test("a matrix arrives in shared memory, and data that is cut off is refused", () => {
  const data = dataOf({ rows: 1, cols: 3, data: new Float64Array([1, NaN, -0, 4]).subarray(1) }, [1]);
  const { rows, weights } = received(data);
  expect([...rows.data]).toEqual([NaN, -0, 4]);
  for (const { buffer } of [rows.data, weights]) expect(buffer).toBeInstanceOf(SharedArrayBuffer);
  expect(() => readData(toBytes(data).subarray(0, -1))).toThrow(/malformed/);
});

test("equal data have the same id, even where V8 serialises them differently", () => {
  // V8 stores the second labels as doubles, and writes a repeated object as a reference.
  const [row, doubles] = [{ a: 1 }, [0.5, 2]];
  doubles[0] = 1;
  const [first, second] = [dataOf([{ a: 1 }, { a: 1 }], [1, 2]), dataOf([row, row], doubles)].map(serializeData);
  expect(second.dataHash).not.toBe(first.dataHash);
  expect(second.dataId).toBe(first.dataId);
});

test("values that look alike have different hashes", () => {
  const values = [
    ...[0, -0, 0n, "0", null, "null", undefined, NaN, Infinity, false, "\ud800", "\ud801", new Date(0), new Date(1)],
    ...[[], {}, [[]], [[], []], [[[]]], ["a", 1], ["a1"], [1, 1], [11], { a: 1 }, { a: [1] }, new Map([["a", 1]])],
    ...[new Float64Array(1), new Int32Array(2), new Int32Array([0, 1]), new Set([1]), new Set([2]), /a/, /b/],
  ];
  expect(new Set(values.map(hashOf)).size).toBe(values.length);
});

test("a copy of any value has the same hash", () => {
  const values = fc.anything({ withBigInt: true, withDate: true, withTypedArray: true, withMap: true });
  const hashesAlike = (value) => hashOf(structuredClone(value)) === hashOf(value);
  fc.assert(fc.property(values, hashesAlike), { seed: Number(process.env.SVM_SEED ?? 1) });
});

test("the cache fetches once, drops the least recently used, and forgets a miss", async () => {
  const bytes = toBytes(dataOf([{}], [1]));
  const cache = new DataCache(2 * bytes.length);
  const fetched = [];
  const get = (hash) => cache.get(hash, async () => (fetched.push(hash) && hash === "x" ? undefined : bytes));
  await Promise.all([get("a"), get("a")]);
  for (const hash of "bacabxx") await get(hash);
  expect(fetched.join("")).toBe("abcbxx");
});
