import fc from "fast-check";
import { expect, test } from "vitest";
import { decode, encode } from "../src/codec.js";
import { DataCache } from "../src/data-cache.js";

test("awkward values cross exactly", () => {
  const value = {
    numbers: [Infinity, -Infinity, NaN, -0, 5e-324, 0.1 + 0.2, 2n ** 70n],
    lookalikes: [["number", "NaN"], "Infinity", "1", 1, true, "true", null, undefined, "\ud800"],
    dates: [new Date(0), new Date(NaN)],
    typed: [new Uint8Array([1, 2, 3]), new Float64Array([1, NaN, -0, 4]).subarray(1), new Int32Array(0)],
    long: Array.from({ length: 10_000 }, (_, k) => (k % 2 ? [k] : { k: undefined })),
    weights: new Map([[1, 2]]),
    names: JSON.parse('{ "__proto__": { "a": 1 } }'),
  };
  expect(decode(encode(value))).toStrictEqual(value);
});

test("any data comes back the same, and then encodes to the same bytes", () => {
  const values = fc.anything({ withBigInt: true, withDate: true, withTypedArray: true, withMap: true });
  const crosses = (value) => {
    const again = decode(encode(value));
    expect(again).toEqual(value);
    expect(encode(again)).toEqual(encode(value));
  };
  fc.assert(fc.property(values, crosses), { seed: Number(process.env.SVM_SEED ?? 1) });
});

test("bytes that are cut off are refused", () => {
  const bytes = encode({ values: new Float64Array(3) });
  expect(() => decode(bytes.subarray(0, -1))).toThrow(/cut off/);
});

test("the cache fetches once, drops the least recently used, and forgets a miss", async () => {
  const bytes = encode({ rows: [{}], y: [1], weights: new Float64Array(1), foldOf: new Int32Array(1) });
  const cache = new DataCache(2 * bytes.length);
  const fetched = [];
  const get = (hash) => cache.get(hash, async () => (fetched.push(hash) && hash === "x" ? undefined : bytes));
  await Promise.all([get("a"), get("a")]);
  for (const hash of "bacabxx") await get(hash);
  expect(fetched.join("")).toBe("abcbxx");
});
