import { expect, test } from "vitest";
import { expectRefusal, withoutWasm } from "../../../test-support/checks.js";
import { between, forAll } from "../../../test-support/properties.js";
import { hasSimd, Random } from "../src/index.js";
import { createWorkspace, vectorLoops } from "../src/internal.js";

function runVectorLoops(seed, length) {
  const vector = ["f64", length];
  const layout = {
    slopes: vector,
    bars: vector,
    diagonal: vector,
    matrix: ["f64", 2 * length],
    single: ["f32", length + 1],
  };
  const { arrays, exportsOf, release } = createWorkspace(layout);
  const loops = vectorLoops({ exportsOf });
  const random = new Random(seed);
  // Coarse values, so that there are ties.
  for (const array of Object.values(arrays)) array.set(array.map(() => random.integer(12) / 3));
  const { slopes, bars, matrix, single } = arrays;
  bars.set(bars.map((value) => (value > 2 ? Infinity : 0)));
  const start = random.integer(length);
  const found = [
    loops.argMinSum(slopes, bars, start, length),
    loops.argMaxGain({ ...arrays, floor: 1e-9 }, random.integer(length), length, start, length),
  ];
  loops.addScaled(slopes, single, 1, 0.3);
  loops.addScaled(slopes, matrix, 1, 0.7);
  loops.addDifference(slopes, matrix, length, 0, 1.1, length);
  const result = [...found, ...slopes];
  release();
  return result;
}

test("SIMD is in use, and can be taken away", () => {
  expect([hasSimd(), withoutWasm(hasSimd)]).toEqual([true, false]);
});

test("the vector loops and their plain twins give the same bits at any length", () => {
  forAll({ length: between(1, 70) }, 300, ({ seed, length }) => {
    expect(runVectorLoops(seed, length)).toEqual(withoutWasm(() => runVectorLoops(seed, length)));
  });
});

test("a workspace past WebAssembly's address space is refused", () => {
  expectRefusal(() => createWorkspace({ big: ["f64", 2 ** 30] }), "TOO_LARGE", /4096 MB/);
});
