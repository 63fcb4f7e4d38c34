// The addon must refuse, or survive, whatever it is given. scripts/sanitize.mjs runs this under AddressSanitizer too.
import { Random, range } from "@svm/linalg";
import { workspaces } from "@svm/qp/internal";
import { describe, expect, test } from "vitest";
import { addonPath, lacksNative } from "../../../test-support/backends.js";
import { loadAddon } from "../src/addon.js";
import { instructionSet } from "../src/index.js";

const ints = (...values) => Int32Array.from(values);
const doubles = (length) => new Float64Array(length).map((_, k) => Math.sin(k + 1));
const EXTREMES = [-1, 0, 1, 2, 3, 70, 2 ** 16, 2 ** 31 - 1, -(2 ** 31)];

describe.skipIf(lacksNative)("the addon", () => {
  const addon = lacksNative ? undefined : loadAddon(addonPath);
  const dense = () => [20, 3, doubles(60), ints(), ints()];
  const sparse = () => [20, 40, doubles(40), range(21).map((k) => 2 * k), range(40)];
  const packArguments = (matrix) => [
    2,
    1,
    2,
    0.5,
    0,
    1,
    0,
    0,
    range(matrix[1]),
    new Float64Array(matrix[1]),
    ...matrix,
    range(20),
    doubles(20),
    doubles(3),
  ];
  const coefficients = () => [ints(0, 2, 3), ints(0, 19, 4), doubles(3), doubles(2)];

  /** A sound call of each function that takes arrays. */
  function soundCalls(matrix) {
    const table = addon.pack(...packArguments(matrix()));
    addon.setCoefficients(table, ...coefficients());
    const batch = [
      ints(2, 3, 0, 4, 13, 0),
      ints(0),
      doubles(5).fill(1),
      new Float64Array(5),
      doubles(5),
      doubles(5),
      new Float32Array(doubles(19)),
    ];
    const width = matrix()[1];
    const byRow = (count) => Array.from({ length: count }, () => doubles(20));
    const terms = () => [20, 1, 0, ...byRow(2)];
    return {
      multiply: [2, ...matrix(), range(20), doubles(width), 0, doubles(20)],
      addRows: [2, ...matrix(), range(20), doubles(20), doubles(width)],
      measure: [2, ...matrix(), doubles(width), ...byRow(2), doubles(2)],
      gram: [2, ...matrix(), doubles(20), doubles((width + 1) ** 2)],
      totalLoss: [2, ...terms(), doubles(20)],
      totalGain: [2, ...terms(), doubles(20)],
      totalSlope: [2, ...terms(), doubles(20), 0],
      takeExcess: [20, ...byRow(2), 1, 1, doubles(20)],
      settle: [...terms(), ...byRow(2), 0, range(20)],
      keepUnsettled: [20, range(20), range(20), range(20)],
      shuffle: [range(20), 1, range(20)],
      smooth: [2, ...terms(), ...byRow(5), 1, 0],
      sweep: [...matrix(), range(20), ...byRow(5), doubles(width), range(20), doubles(11)],
      learn: [...matrix(), range(20), ...byRow(4), doubles(width), doubles(width), doubles(20), doubles(19)],
      stepColumns: [...sparse(), range(20), doubles(40), doubles(40), doubles(20), doubles(40), 1],
      addColumnTotals: [...matrix(), doubles(20), ...[0, 1, 2, 3].map(() => doubles(width))],
      decide: [2, ...matrix(), 3, 2, doubles(40), doubles(2), doubles(40)],
      pack: packArguments(matrix()),
      block: [table, 2, range(5), range(20), new Float32Array(100), range(5).map((k) => 20 * k)],
      product: [table, 2, range(20), range(7), doubles(7), doubles(20)],
      setCoefficients: [table, ...coefficients()],
      evaluate: [table, 2, ...matrix(), range(20), doubles(40), doubles(20)],
      solveBatch: [2, 0, 0, 1, 1e-3, ...batch],
    };
  }

  /** Returns whether the call was refused. */
  function attempt(name, given) {
    try {
      const result = addon[name](...given);
      if (name === "pack") addon.release(result);
      return false;
    } catch (error) {
      expect(["INVALID_CALL", "OUT_OF_MEMORY"]).toContain(error.code);
      return true;
    }
  }

  test("names the instructions that it uses", () => {
    expect(["avx512", "avx2", "neon"]).toContain(instructionSet());
  });

  test.each([dense, sparse])("refuses a missing argument, a wrong type, and a detached array", (matrix) => {
    for (const [name, sound] of Object.entries(soundCalls(matrix))) {
      expect([name, attempt(name, sound)]).toEqual([name, false]);
      for (const [k, argument] of sound.entries()) {
        for (const wrong of [undefined, "1", [1], new Uint8Array(99), { valueOf: () => 1 }])
          expect(attempt(name, sound.with(k, wrong))).toBe(true);
        expect(attempt(name, sound.slice(0, k))).toBe(true);
        if (typeof argument === "number" || argument.length === 0) continue;
        const detached = argument.slice();
        structuredClone(detached.buffer, { transfer: [detached.buffer] });
        // An empty list of rows is a sound call.
        expect([name, k, attempt(name, sound.with(k, detached)) || argument instanceof Int32Array]).toEqual([
          name,
          k,
          true,
        ]);
      }
    }
  });

  test("refuses an index out of range, a short output, arrays that overlap, shared memory, and a table that is gone", () => {
    const { block, product, pack } = soundCalls(sparse);
    const memory = new ArrayBuffer(400);
    const refusals = [
      ["block", block.with(2, ints(20)), /out of range/],
      ["block", block.with(5, ints(0, 0, 0, 0, 81)), /does not fit/],
      ["block", block.with(4, new Float32Array(memory)).with(3, new Int32Array(memory, 0, 20)), /overlap/],
      ["product", product.with(5, doubles(19)), /too short/],
      ["product", product.with(2, new Int32Array(new SharedArrayBuffer(80))), /shared/],
      ["pack", pack.with(14, range(40).reverse()), /out of order/],
    ];
    for (const [name, given, reason] of refusals) expect(() => addon[name](...given)).toThrow(reason);
    addon.release(block[0]);
    expect(() => addon.block(...block)).toThrow(/no table/);
  });

  test("survives damaged arguments", () => {
    const random = new Random(1);
    const extreme = () => [...EXTREMES, NaN, Infinity, 1e300, 0.5][random.integer(EXTREMES.length + 4)];
    const outcomes = new Set();
    for (let run = 0; run < 600; run++) {
      const calls = soundCalls(run % 2 ? dense : sparse);
      for (const [name, given] of Object.entries(calls)) {
        const damaged = [...given];
        // The first argument would name another run's table, or start threads.
        const k = 1 + random.integer(given.length - 1);
        if (typeof given[k] === "number") damaged[k] = extreme();
        else if (random.integer(4) === 0) damaged[k] = given[k].slice(random.integer(given[k].length + 1));
        else damaged[k][random.integer(given[k].length + 1)] = extreme();
        outcomes.add(`${name} ${attempt(name, damaged)}`);
      }
      addon.release(calls.block[0]);
    }
    expect(outcomes.size).toBe(46);
  });

  test("survives a damaged SMO state", () => {
    const random = new Random(2);
    const outcomes = new Set();
    const round = {
      findExtremes: [],
      shrink: [],
      select: [3, 5, 2, 1],
      takeSteps: [1e-3, 50, 1, 1e-9],
      finish: [],
      combineRows: [],
      addTotals: [],
    };
    for (let run = 0; run < 3000; run++) {
      const { state } = workspaces.state(
        { precision: run % 2 ? "f32" : "f64", variables: 40, groups: 2, capacity: 8, matrixLength: 128 },
        () => 0,
      );
      for (const name of ["active", "places"]) state[name].set(range(40));
      state.activeStarts.set([0, 20, 40]);
      state.gradient.set(doubles(40));
      state.lower.fill(-1);
      state.upper.fill(1);
      state.rowAt.set(range(8).map((k) => 16 * k));
      const arrays = Object.values(state);
      for (const [name, given] of Object.entries(round)) {
        const target = random.integer(2) ? state.header : arrays[random.integer(arrays.length)];
        if (random.integer(3) === 0)
          target[random.integer(Math.min(target.length, 40))] = [...EXTREMES, NaN, Infinity][
            random.integer(EXTREMES.length + 2)
          ];
        outcomes.add(`${name} ${attempt(name, [state.header, ...given])}`);
      }
    }
    expect(outcomes.size).toBe(14);
  });
});
