// Each instruction set's linear loops must give what the plain ones do, with the same bits on any number of threads.
import { CsrMatrix, DenseMatrix, Random, range } from "@svm/linalg";
import { lossOf, plainLinear } from "@svm/linear/internal";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { addonPath, lacksNative } from "../../../test-support/backends.js";
import { expectClose } from "../../../test-support/checks.js";
import { csrParts, randomRows } from "../../../test-support/samples.js";
import { transposed } from "../../linear/src/columns.js";
import { profileOf } from "../../model/dist/internal.js";
import { loadAddon } from "../src/addon.js";
import { loadBackend } from "../src/backend.js";

const addon = lacksNative ? undefined : loadAddon(addonPath);
const native = addon && loadBackend((bytes) => new Error(`${bytes} bytes`), addon);
const random = new Random(1);
const normals = (length) => Float64Array.from({ length }, () => random.normal());

/** Some are long enough to be cut into parts, and none is a whole number of vectors. */
const SHAPES = [
  [1, 1, 1],
  [37, 5, 1],
  [101, 43, 0.3],
  [9001, 35, 1],
  [9001, 35, 0.4],
].map(([rows, width, density]) => {
  const table = randomRows(random, rows, width, density);
  const [indptr, indices, values] = density < 1 ? csrParts(table).slice(-3) : [undefined, undefined, table.flat()];
  const ints = (list) => list && Int32Array.from(list);
  const stored = { rows, width, values: Float64Array.from(values), indptr: ints(indptr), indices: ints(indices) };
  return {
    table,
    stored,
    v: normals(width),
    byRow: normals(rows).map((value, row) => (row % 3 === 1 ? 0 : value)),
    signs: normals(rows).map(Math.sign),
    costs: normals(rows).map((value, row) => (row % 7 === 5 ? 0 : 0.1 + Math.abs(value))),
  };
});
const MARGIN_LOSSES = ["hinge", "squaredHinge", "epsilonInsensitive", "squaredEpsilonInsensitive"];

describe.skipIf(lacksNative).each((addon?.instructionSets ?? ["none"]).map((set, place) => [set, place]))(
  "%s",
  (_, place) => {
    beforeEach(() => addon.useInstructionSet(place));
    afterAll(() => addon.useInstructionSet(0));

    /** `run` gets a back end's loops and a shape, and returns all that it worked out. */
    function expectAgreement(run, tolerance = 1e-11) {
      for (const shape of SHAPES) {
        const [plain, one, three] = [plainLinear, native.linear(1), native.linear(3)].map((backend) =>
          run(backend(shape.stored), shape).map((part) => (typeof part === "number" ? [part] : Array.from(part))),
        );
        expect(JSON.stringify(three)).toBe(JSON.stringify(one));
        for (const [k, part] of plain.entries()) expectClose(one[k], part, tolerance);
      }
    }

    test("products, norms and the Gram matrix", () =>
      expectAgreement((loops, { stored: { rows, width }, v, byRow, costs }) => {
        const listed = range(rows).reverse();
        const [products, meanDots, norms] = [0, 1, 2].map(() => new Float64Array(rows));
        const sum = v.slice();
        loops.multiply(listed, v, 0.5, products);
        loops.addRows(listed, byRow, sum);
        const { total, largest } = loops.measure(v, meanDots, norms);
        const lower = loops.gram(costs).filter((_, at) => at % (width + 1) <= at / (width + 1));
        return [products, sum, meanDots, norms, total, largest, lower];
      }));

    test.each([...MARGIN_LOSSES, "log"])("the sums of the %s loss", (name) =>
      expectAgreement((loops, { byRow, signs, costs }) => {
        const terms = { targets: signs, costs, loss: lossOf(name, 0.2) };
        const beta = costs.map((cost, row) => signs[row] * cost * Math.min(Math.abs(byRow[row]), 1));
        return [loops.totalLoss(terms, byRow), loops.totalGain(terms, beta)];
      }),
    );

    test.each(MARGIN_LOSSES)("the smoothed %s loss, and what is done with its β", (name) =>
      expectAgreement((loops, { stored: { rows }, byRow, signs, costs }) => {
        const terms = { targets: signs, costs, loss: lossOf(name, 0.2) };
        const [centre, beta, curvature, changes] = [0, 1, 2, 3].map(() => new Float64Array(rows));
        const total = loops.smooth(terms, { centre, decisions: byRow, change: signs, beta, curvature }, 3, 0.25);
        const isSettled = new Int32Array(rows);
        loops.settle(terms, beta, byRow, 0.3, isSettled);
        const smoothed = beta.slice();
        const available = loops.takeExcess(costs, beta, -2, terms.loss.bound, changes);
        const slope = terms.loss.isPiecewiseLinear ? loops.totalSlope(terms, byRow, 0.1) : 0;
        return [total, smoothed, curvature, isSettled, available, beta, changes, slope];
      }),
    );

    test.each(MARGIN_LOSSES)("passes of coordinate descent on the %s loss", (name) =>
      expectAgreement((loops, { stored: { rows, width }, v, signs, costs }) => {
        const { epsilon, softness, isSigned } = lossOf(name, 0.2);
        const mean = v.map((value) => value / 10);
        const [meanDots, norms, beta] = [0, 1, 2].map(() => new Float64Array(rows));
        loops.measure(mean, meanDots, norms);
        const [sum, isSettled] = [new Float64Array(width), new Int32Array(rows)];
        const sweeper = loops.sweeper({ targets: signs, costs, norms, meanDots, beta, sum, isSettled });
        const meanNorm = mean.reduce((total, value) => total + value * value, 0);
        const fixed = { anchor: 0.1, rho: 0.5, settledAt: 0.2, epsilon, softness, isSigned: +isSigned, meanNorm };
        const scalars = { total: 0, alongMean: 0, gap: 0, worst: 0, ...fixed };
        const counted = range(rows).filter((row) => costs[row] > 0);
        const order = new Int32Array(counted.length);
        for (const seed of [7, 2 ** 31 - 1]) {
          loops.shuffle(counted, seed, order);
          sweeper.sweep(order, scalars);
        }
        const kept = new Int32Array(rows);
        const active = kept.subarray(0, loops.keepUnsettled(counted, isSettled, kept));
        return [order, beta, sum, isSettled, active, Object.values(scalars)];
      }, 1e-9),
    );

    test("the L1 solver's steps", () =>
      expectAgreement((loops, { stored, signs, costs }) => {
        const [point, misses] = [new Float64Array(stored.width + 1), new Float64Array(stored.rows).fill(1)];
        const state = { columns: transposed(stored), targets: signs, costs, point, misses };
        const worst = [0.5, 0.1].map((penalty) => loops.stepColumns(state, range(point.length), penalty));
        return [worst, point, misses];
      }));

    test("a model's profile of its columns", () => {
      for (const { stored, costs } of SHAPES) {
        const { rows, width, values, indptr, indices } = stored;
        const X = indptr
          ? new CsrMatrix(rows, width, indptr, indices, values)
          : new DenseMatrix(
              rows,
              width,
              values.map((value, at) => (at % 5 === 1 ? 0 : 9 + value)),
            );
        expect(profileOf(X, costs, native.kernels)).toEqual(profileOf(X, costs));
      }
    });

    test.each([1, 2, 9, 27])("the decisions of %i hyperplanes, which lack the last column", (outputs) => {
      for (const { table, stored } of SHAPES.map((shape) => ({ ...shape, table: shape.table.slice(0, 101) }))) {
        const width = stored.width - 1;
        const weights = new Float64Array((width + 1) * outputs + 32);
        weights.set(normals(width * outputs));
        const intercepts = normals(outputs);
        const { rows, values, indptr, indices } = stored;
        const X = { rows, cols: stored.width, ...(indptr ? { indptr, indices, values } : { data: values }) };
        const out = new Float64Array(rows * outputs);
        expect(native.kernels.decideLinear(X, { width, weights, intercepts }, out, { threads: 3 })).toBe(true);
        const expected = table.map((row) =>
          Array.from(intercepts, (b, o) => row.reduce((sum, value, j) => sum + value * weights[j * outputs + o], b)),
        );
        expectClose(out.subarray(0, table.length * outputs), expected, 1e-13);
      }
    });
  },
);
