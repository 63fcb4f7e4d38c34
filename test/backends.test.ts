// The conformance suite. Every back end must give the textbook's kernel values, and take the plain back end's SMO steps.
import { beforeEach, describe, expect, test } from "vitest";
import { pairFunctionOf } from "../packages/kernels/src/definitions.js";
import { ColumnTransform, kernelExpansion, plainKernels, wasmKernels } from "../packages/kernels/src/internal.js";
import { CsrMatrix, Random, range, toMatrix } from "../packages/linalg/dist/index.js";
import { loadAddon } from "../packages/native/src/addon.js";
import { loadBackend } from "../packages/native/src/backend.js";
import { checkBoxProblem } from "../packages/qp/src/box-problem.js";
import { checkOptimality } from "../packages/qp/src/index.js";
import { openEngine, plainSmo, runSteps, solveBox, wasmSmo, workspaces } from "../packages/qp/src/internal.js";
import { addonPath, lacksNative } from "../test-support/backends.js";
import { expectClose } from "../test-support/checks.js";
import { plantedProblem } from "../test-support/planted.js";
import { anyOf, between, forAll } from "../test-support/properties.js";
import { csrParts, KERNELS, randomRows, textbookKernel } from "../test-support/samples.js";

const addon = lacksNative ? undefined : loadAddon(addonPath);
const native = addon && loadBackend((bytes) => new Error(`${bytes} bytes`), addon);
const BACKENDS = [
  { name: "plain", kernels: plainKernels, smo: plainSmo },
  { name: "wasm", kernels: wasmKernels, smo: wasmSmo },
  ...(addon?.instructionSets ?? []).map((set, place) => ({
    name: `native ${set}`,
    kernels: native.kernels,
    smo: native.smo(workspaces),
    place,
  })),
];

const random = new Random(1);
const table = (rows, cols, valueAt) =>
  Array.from({ length: rows }, () => Array.from({ length: cols }, (_, column) => valueAt(column)));
const sometimes = (share, value) => (random.uniform() < share ? value : 0);
const pixel = () => sometimes(0.8, 1 + random.integer(255));

/** Each with the encoding that it must get in WebAssembly, and in machine code. */
const KINDS = [
  ["pixels", "int16", "int16", { type: "rbf", gamma: 1e-6 }, 61, pixel],
  ["pixels over 255", "int16", "int16", { type: "rbf", gamma: 0.05 }, 60, () => pixel() / 255],
  [
    "signed counts",
    "int16",
    "int16",
    { type: "poly", gamma: 1e-8, degree: 2, coef0: 1 },
    19,
    () => random.integer(6001) - 3000,
  ],
  [
    "whole numbers too large to multiply",
    "floats",
    "floats",
    { type: "rbf", gamma: 1e-11 },
    19,
    () => random.integer(60_000),
  ],
  [
    "indicators",
    "factors",
    "floats",
    { type: "rbf", gamma: 0.1 },
    70,
    (column) => sometimes(column < 3 ? 0.9 : 0.1, 1),
  ],
  [
    "scaled indicators",
    "factors",
    "floats",
    { type: "rbf", gamma: 0.02 },
    700,
    (column) => sometimes(0.01, (column % 5) - 2.5),
  ],
  ["wide rows", "floats", "floats", { type: "rbf", gamma: 0.01 }, 1900, () => sometimes(0.01, random.normal())],
  ["measurements", "floats", "floats", { type: "rbf", gamma: 0.2 }, 5, () => random.normal()],
];

const floats = (precision, length) => new (precision === "f32" ? Float32Array : Float64Array)(length);

describe.each(process.env.SVM_TEST_ADDON ? BACKENDS.slice(2) : BACKENDS)("$name", ({ name, kernels, smo, place }) => {
  beforeEach(() => void (place !== undefined && addon.useInstructionSet(place)));

  function blockAndProduct(kernel, X, { rows, columns, weights, precision, method = "quickest", pool }) {
    const request = {
      pairFunction: pairFunctionOf(kernel),
      transform: new ColumnTransform(kernel, X),
      X,
      rows: range(X.rows),
      precision,
      method,
      pool,
    };
    const packed = kernels.packRows(request, 0);
    // Rows are written in reverse and with a gap between them, which must stay as it was.
    const stride = columns.length + 1;
    const [out, product] = [floats(precision, rows.length * stride).fill(7), new Float64Array(rows.length)];
    packed.block(
      rows,
      columns,
      out,
      rows.map((_, k) => (rows.length - 1 - k) * stride),
    );
    packed.product(rows, columns, weights, product);
    packed.release();
    const block = Array.from(rows, (_, k) =>
      Array.from(out.subarray((rows.length - 1 - k) * stride, (rows.length - k) * stride)),
    );
    expect([packed.backend, block.every((row) => row.pop() === 7)]).toEqual([kernels.name, true]);
    return { block, product, encoding: packed.encoding };
  }

  test("blocks and products of any shape are the textbook's, with the same bits from dense and sparse rows", () => {
    const shapes = {
      size: between(1, 140),
      cols: between(1, 40),
      density: anyOf(0.1, 0.5, 1),
      kernel: anyOf(...KERNELS),
    };
    forAll(
      { ...shapes, precision: anyOf("f32", "f64"), method: anyOf("quickest", "exact") },
      60,
      ({ seed, size, cols, density, kernel, ...how }) => {
        const draws = new Random(seed);
        const X = randomRows(draws, size, cols, density);
        const [rows, columns] = [0, 1].map(() => range(1 + draws.integer(size)).map(() => draws.integer(size)));
        const call = { rows, columns, weights: Float64Array.from(columns, () => draws.normal()), ...how };
        const found = blockAndProduct(kernel, toMatrix(X), call);
        const expected = Array.from(rows, (i) => Array.from(columns, (j) => textbookKernel(kernel, X[i], X[j])));
        const [tolerance, scale] = [
          how.precision === "f32" ? 1e-5 : 1e-12,
          Math.max(1, ...X.map((row) => textbookKernel(kernel, row, row))),
        ];
        expectClose(found.block, expected, tolerance, scale);
        const sums = expected.map((row) => row.reduce((sum, value, j) => sum + value * call.weights[j], 0));
        expectClose(found.product, sums, tolerance, scale * Math.sqrt(columns.length));
        expect(blockAndProduct(kernel, new CsrMatrix(...csrParts(X)), call)).toEqual(found);
      },
    );
  });

  test("on weighted numbers and categories of either sign, distances are the textbook's, and 0 between equal rows", () => {
    const shapes = { size: between(1, 90), numbers: between(0, 12), categories: between(1, 8) };
    forAll(
      { ...shapes, type: anyOf("laplacian", "exponential"), precision: anyOf("f32", "f64") },
      40,
      ({ seed, size, numbers, categories, type, precision }) => {
        const draws = new Random(seed);
        const levels = Array.from({ length: categories }, () => 2 + draws.integer(12));
        const scales = Array.from({ length: categories + numbers }, () => draws.normal() / 2 ** draws.integer(8));
        const draw = () =>
          scales.flatMap((scale, column) => {
            if (column >= categories) return scale * draws.normal();
            const level = Math.floor(levels[column] * draws.uniform() ** 2);
            return Array.from({ length: levels[column] }, (_, k) => (k === level ? scale : 0));
          });
        const distinct = Array.from({ length: size }, draw);
        const X = [...distinct, ...distinct];
        const kernel = { type, gamma: 1 };
        const all = range(X.length);
        const weights = Float64Array.from(X, () => draws.normal());
        const { block } = blockAndProduct(kernel, toMatrix(X), { rows: all, columns: all, weights, precision });
        const tolerance = precision === "f32" ? 1e-5 : 1e-12;
        const valuesAt = (row) => X.map((other) => textbookKernel(kernel, row, other));
        expectClose(block, X.map(valuesAt), tolerance, 1);
        expect(distinct.flatMap((_, k) => [block[k][k], block[k][k + size]])).toEqual(X.map(() => 1));

        // New rows, some with signs that the vectors never have.
        const rows = [draw(), draw(), draw().map((value) => -value)];
        const coefficients = {
          weights: new CsrMatrix(1, X.length, [0, X.length], all, weights),
          offsets: new Float64Array(1),
        };
        expectClose(
          kernelExpansion(kernel, toMatrix(X), coefficients, precision).evaluate(toMatrix(rows), { kernels }),
          rows.map((row) => valuesAt(row).reduce((sum, value, k) => sum + weights[k] * value, 0)),
          tolerance,
          Math.hypot(...weights),
        );
      },
    );
  });

  test.each([1, 0.3])(
    "at a density of %f, near rows far from the origin keep their distance, and the matrix is symmetric",
    (density) => {
      const centres = randomRows(random, 8, 12, density).map((row) => row.map((value) => 1e3 * value));
      const X = Array.from(range(48), (k) => centres[k % 8].map((value) => value && value + 1e-3 * random.normal()));
      for (const kernel of KERNELS.slice(3).map((own) => ({ ...own, gamma: 100 }))) {
        const all = range(48);
        const { block } = blockAndProduct(kernel, toMatrix(X), {
          rows: all,
          columns: all,
          weights: new Float64Array(48),
          precision: "f64",
          method: "exact",
        });
        expectClose(
          block,
          X.map((x) => X.map((y) => textbookKernel(kernel, x, y))),
          1e-9,
        );
        expect(block).toEqual(block.map((row, i) => row.map((_, j) => block[j][i])));
      }
    },
  );

  // WebAssembly's threads are workers, which core's tests start.
  test.each(place === undefined ? [] : [1, 0.2])("at a density of %f, threads change no bit", (density) => {
    const X = toMatrix(randomRows(random, 900, 30, density));
    for (const count of [7, 300]) {
      const call = {
        rows: range(count),
        columns: range(900),
        weights: new Float64Array(900).map(() => random.normal()),
        precision: "f32",
      };
      const [one, five] = [1, 5].map((threads) =>
        JSON.stringify(blockAndProduct(KERNELS[3], X, { ...call, pool: { threads } })),
      );
      expect(five === one).toBe(true);
    }
  });

  describe.each(KINDS)("%s", (_, inWasm, inNative, kernel, cols, valueAt) => {
    const X = table(150, cols, valueAt);
    const weights = Float64Array.from(X, () => random.normal());
    const sumAt = (row, from = 0) =>
      X.reduce((sum, vector, k) => (k < from ? sum : sum + weights[k] * textbookKernel(kernel, vector, row)), 0);
    const scale = Math.max(...X.map((row) => textbookKernel(kernel, row, row))) * Math.hypot(...weights);

    test("get their encoding, and the textbook's values", () => {
      const rows = range(41).map((k) => 3 * k);
      const { block, product, encoding } = blockAndProduct(kernel, toMatrix(X), {
        rows,
        columns: range(150),
        weights,
        precision: "f32",
      });
      expect(encoding).toBe({ plain: "floats", wasm: inWasm }[name] ?? inNative);
      expectClose(
        block[7],
        X.map((row) => textbookKernel(kernel, X[21], row)),
        2e-6,
      );
      expectClose(
        product,
        Array.from(rows, (row) => sumAt(X[row])),
        2e-6,
        scale,
      );
    });

    test.each([1, 2])(
      "with %i outputs, any other row gets the textbook's sums, with the same bits alone as in a batch",
      (outputs) => {
        const ordinary = table(cols > 100 ? 10 : 70, cols, valueAt);
        const odd = [0.37, -3, 300].flatMap((factor) =>
          ordinary.slice(0, 2).map((row) => row.map((value) => factor * value)),
        );
        const rows = [...ordinary, ...odd, ordinary[0].map(() => 0)];
        const [indices, values] = [range(150), weights].map((all) => [...all, ...all.slice(outputs > 1 ? 90 : 150)]);
        const coefficients = {
          weights: new CsrMatrix(outputs, 150, [0, 150, 210].slice(0, outputs + 1), indices, values),
          offsets: new Float64Array(outputs).fill(0.5),
        };
        const expansion = kernelExpansion(kernel, toMatrix(X), coefficients, "f32");
        const together = expansion.evaluate(toMatrix(rows), { kernels });
        for (const [k, row] of rows.entries()) {
          const [own, expected] = [
            together.slice(k * outputs, (k + 1) * outputs),
            [sumAt(row) + 0.5, sumAt(row, 90) + 0.5].slice(0, outputs),
          ];
          expectClose(own, expected, 1e-5, Math.max(scale, ...expected.map(Math.abs)));
          expect(expansion.evaluate(toMatrix([row]), { kernels })).toEqual(own);
        }
      },
    );
  });

  test("columns that the vectors lack count in the distance", () => {
    for (const kernel of KERNELS) {
      const expansion = kernelExpansion(
        kernel,
        toMatrix([[1, 2]]),
        { weights: new CsrMatrix(1, 1, [0, 1], [0], [1]), offsets: new Float64Array(1) },
        "f64",
      );
      expectClose(
        expansion.evaluate(new CsrMatrix(1, 9e8, [0, 3], [1, 5, 8e8], [1, 2, -3]), { kernels })[0],
        textbookKernel(kernel, [1, 2, 0, 0], [0, 1, 2, -3]),
        1e-14,
      );
    }
  });

  test("more models than can stay packed take turns", () => {
    const X = toMatrix(table(20, 3, () => random.normal()));
    const expansions = Array.from({ length: 300 }, (_, k) =>
      kernelExpansion(
        KERNELS[3],
        X,
        { weights: new CsrMatrix(1, 20, [0, 1], [k % 20], [k]), offsets: new Float64Array(1) },
        "f64",
      ),
    );
    for (let turn = 0; turn < 2; turn++)
      expectClose(
        expansions.map((expansion, k) => expansion.evaluate(X.selectRows([k % 20]), { kernels })[0]),
        range(300),
        1e-14,
      );
  });

  function solve(backend, problem, plan, precision, answer = (work) => work(), drive = runSteps) {
    const checked = checkBoxProblem(problem);
    const { size, block, product } = checked.P;
    const diagonal = Float64Array.from(problem.P, (row, k) => row[k]);
    const P = {
      size,
      precision,
      diagonal,
      block: (...given) => answer(() => block(...given)),
      product: (...given) => answer(() => product(...given)),
    };
    // Newton's steps are timed by the back end's speed, so the same is claimed for all.
    const engine = openEngine(P, size, checked.sums.length, plan, { ...backend, stepCost: 1 });
    const options = {
      engine,
      method: "auto",
      tolerance: () => 1e-5,
      start: new Float64Array(size),
      iterations: 0,
      deadline: Infinity,
    };
    return drive(solveBox({ ...checked, P }, options), engine);
  }
  const solveNow = (...given) =>
    solve(...given, undefined, (steps, engine) => {
      const result = runSteps(steps);
      engine.release();
      return result;
    });
  const PLANS = [
    ...[2, 7, 33, 512].map((workingSetSize) => ({ strategy: "fused", workingSetSize })),
    ...[1, 8].map((rowBatch) => ({ strategy: "cached", cacheRows: 40, rowBatch, valueCost: 1 })),
  ];

  test("SMO finds a planted optimum, by the same steps as the plain loops", () => {
    forAll(
      { size: between(3, 170), groups: between(1, 3), plan: anyOf(...PLANS), precision: anyOf("f32", "f64") },
      40,
      ({ seed, size, groups, plan, precision }) => {
        const { problem, x } = plantedProblem(seed, size, groups);
        const result = solveNow(smo, problem, plan, precision);
        expectClose(result.x, x, 1e-3, 1);
        expect(result).toEqual(solveNow(plainSmo, problem, plan, precision));
      },
    );
  });

  test.each([PLANS[2], PLANS[5]])("a matrix that answers later drives the same $strategy solver", async (plan) => {
    const { problem } = plantedProblem(1, 150, 2);
    const driveLater = async (steps, engine) => {
      let next = steps.next();
      for (; !next.done; next = steps.next()) await next.value;
      engine.release();
      return next.value;
    };
    const later = await solve(smo, problem, plan, "f64", (work) => new Promise(setImmediate).then(work), driveLater);
    expect(later).toEqual(solveNow(smo, problem, plan, "f64"));
  });

  // The plain back end has no batches.
  test.each(name === "plain" ? [] : ["f32", "f64"])("a batch in %s solves each of its problems", (precision) => {
    const classes = [5, 1, 37, 16].map((size, k) => randomRows(random, size, 3).map(([a, b, c]) => [a + k, b, c]));
    const blockOf = (rows, columns) =>
      rows.flatMap((x) => columns.map((y) => Math.fround(textbookKernel(KERNELS[3], x, y))));
    const [values, words, pairs] = [[], [], classes.flatMap((_, b) => classes.slice(0, b).map((_, a) => [a, b]))];
    const own = classes.map((rows) => values.push(...blockOf(rows, rows)) - rows.length ** 2);
    let variables = 0;
    for (const [a, b] of pairs) {
      words.push(classes[a].length, classes[b].length, own[a], own[b], values.length, variables);
      values.push(...blockOf(classes[b], classes[a]));
      variables += classes[a].length + classes[b].length;
    }
    const batch = smo.openBatch(
      { precision, problems: pairs.length, variables, largest: 53, values: values.length },
      undefined,
      1,
    );
    batch.problems.set(words);
    batch.values.set(values);
    batch.costs.fill(3);
    batch.start.fill(0);
    batch.solve(0, 2, 1e-6, undefined);
    batch.solve(2, pairs.length - 2, 1e-6, undefined);
    for (const [k, [a, b]] of pairs.entries()) {
      const rows = [...classes[a], ...classes[b]];
      const y = rows.map((_, row) => (row < classes[a].length ? -1 : 1));
      const problem = {
        P: rows.map((row) => blockOf([row], rows)),
        q: y.map((sign) => -sign),
        lower: y.map((sign) => Math.min(3 * sign, 0)),
        upper: y.map((sign) => Math.max(3 * sign, 0)),
      };
      const [x, products] = [batch.x, batch.products].map((all) =>
        all.slice(words[6 * k + 5], words[6 * k + 5] + rows.length),
      );
      const { violation, infeasibility, gradient } = checkOptimality(problem, x);
      expect([violation <= 1e-6, infeasibility < 1e-12]).toEqual([true, true]);
      expectClose(
        products,
        gradient.map((slope, row) => slope + y[row]),
        1e-12,
        1,
      );
    }
    batch.release();
  });
});
