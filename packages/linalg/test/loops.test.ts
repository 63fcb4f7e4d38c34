import { expect, test } from "vitest";
import { expectRefusal, withoutWasm } from "../../../test-support/checks.js";
import { between, forAll } from "../../../test-support/properties.js";
import { hasSimd, Random } from "../src/index.js";
import { createWorkspace, stepLoops, vectorLoops } from "../src/internal.js";

function runVectorLoops(seed, length, precision) {
  const vector = [precision, length];
  const layout = {
    slopes: vector,
    riseBars: vector,
    fallBars: vector,
    diagonal: vector,
    matrix: [precision, 2 * length],
    total: ["f64", length],
  };
  const { arrays, exportsOf, release } = createWorkspace(layout);
  const random = new Random(seed);
  // Coarse values, so that there are ties.
  for (const array of Object.values(arrays)) array.set(array.map(() => random.integer(12) / 3));
  const { slopes, riseBars, fallBars, matrix, total } = arrays;
  for (const bars of [riseBars, fallBars]) bars.set(bars.map((value) => (value > 2 ? Infinity : 0)));
  const steps = stepLoops({ exportsOf }, arrays);
  const start = random.integer(length);
  const end = start + 1 + random.integer(length - start);
  const found = [
    steps.leastRising(start, end),
    steps.mostFalling(start, end),
    steps.bestPartner(random.integer(length), length, 1e-9, start, end),
  ];
  steps.addDifference(length, 0, 1.1, length);
  vectorLoops({ exportsOf }).addScaled(total, matrix, 1, 0.7);
  const result = [...found, ...slopes, ...total];
  release();
  return result;
}

test("SIMD is in use, and can be taken away", () => {
  expect([hasSimd(), withoutWasm(hasSimd)]).toEqual([true, false]);
});

test.each(["f32", "f64"])(
  "the vector loops and their plain twins give the same bits at any length in %s",
  (precision) => {
    forAll({ length: between(1, 70) }, 300, ({ seed, length }) => {
      const run = () => runVectorLoops(seed, length, precision);
      expect(run()).toEqual(withoutWasm(run));
    });
  },
);

test("a workspace past WebAssembly's address space is refused", () => {
  expectRefusal(() => createWorkspace({ big: ["f64", 2 ** 30] }), "TOO_LARGE", /4096 MB/);
});
