// The conformance suite for a back end that answers later: the textbook's kernel values, through both kinds of shader.
import { ColumnTransform, DenseTransform, pairFunctionOf } from "@svm/kernels/internal";
import { CsrMatrix, Random, range, toMatrix } from "@svm/linalg";
import { CAN_FALL, CAN_RISE, KEPT } from "@svm/qp/internal";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { lacksGpu } from "../../../test-support/gpu.js";
import { csrParts, KERNELS, randomClasses, randomRows, textbookKernel } from "../../../test-support/samples.js";
import { certify, SVC } from "../../core/dist/index.js";
import { openSmallGpu, usageOf } from "./open.js";

const random = new Random(1);
const RBF = KERNELS[3];

// The two share each kernel's own code, so the slower to compile takes one kernel of each measure.
describe.skipIf(lacksGpu).each([
  ["a software GPU", false, KERNELS],
  ["a real GPU", true, [KERNELS[1], RBF, KERNELS[4]]],
])("the shaders for %s", (_, hasWorkgroupMemory, kernels) => {
  let gpu;
  beforeAll(async () => {
    gpu = await openSmallGpu({ hasWorkgroupMemory });
  });
  afterAll(() => gpu.close());

  async function withKernel(kernel, X, use) {
    const transform = new DenseTransform(new ColumnTransform(kernel, X), X, kernel);
    const rows = await gpu.internal.upload(transform.reader(X));
    const held = await rows.openKernel(pairFunctionOf(kernel));
    const result = await use(held, (input) => gpu.internal.upload(transform.reader(input)));
    held.release();
    rows.release();
    return result;
  }

  const blockAndProduct = (kernel, X, rows, columns, weights) =>
    withKernel(kernel, X, async (held) => {
      // Rows are written in reverse and with a gap between them, which must stay as it was.
      const stride = columns.length + 1;
      const [out, product] = [new Float32Array(rows.length * stride).fill(7), new Float64Array(rows.length)];
      const starts = rows.map((_, k) => (rows.length - 1 - k) * stride);
      await held.block(rows, columns, out, starts);
      await held.product(rows, columns, weights, product);
      const block = Array.from(starts, (start) => Array.from(out.subarray(start, start + stride)));
      expect(block.every((row) => row.pop() === 7)).toBe(true);
      return { block, product };
    });

  test.each(kernels)(
    "$type: blocks and products are the textbook's, from dense and sparse rows alike",
    async (kernel) => {
      for (const [size, cols, rowCount, columnCount, density] of [
        [1, 1, 1, 1, 1],
        [9, 4, 5, 3, 0.5],
        [330, 37, 140, 67, 0.5],
      ]) {
        const X = randomRows(random, size, cols, density);
        const [rows, columns] = [rowCount, columnCount].map((count) => range(count).map(() => random.integer(size)));
        rows.subarray(3).sort();
        const weights = Float64Array.from(columns, () => random.normal());
        const found = await blockAndProduct(kernel, toMatrix(X), rows, columns, weights);
        const expected = Array.from(rows, (i) => Array.from(columns, (j) => textbookKernel(kernel, X[i], X[j])));
        const scale = Math.max(1, ...X.map((row) => textbookKernel(kernel, row, row)));
        expectClose(found.block, expected, 1e-5, scale);
        const sums = expected.map((row) => row.reduce((sum, value, j) => sum + value * weights[j], 0));
        expectClose(found.product, sums, 1e-5, scale * Math.sqrt(columns.length));
        if (size < 100)
          expect(await blockAndProduct(kernel, new CsrMatrix(...csrParts(X)), rows, columns, weights)).toEqual(found);
      }
    },
  );

  test("a whole fit is certified", async () => {
    const { X, y } = randomClasses(random, 150, 4);
    const model = await new SVC().fitAsync(X, y, { gpu });
    expect([model.report.backend, certify(model, X, y).kktViolation <= 1e-3]).toEqual(["gpu", true]);
  });

  test("a long sum whose halves cancel keeps its digits", async () => {
    const X = toMatrix(randomRows(random, 10, 2));
    const columns = range(6000).map((k) => k % 10);
    const weights = Float64Array.from(columns, (_, k) => (k < 3000 ? 1 : -1));
    const out = new Float64Array(10);
    await withKernel(RBF, X, (held) => held.product(range(10), columns, weights, out));
    // Plain float32 sums reach 2,000, and are off by over 1e-4.
    expectClose(out, new Float64Array(10), 2e-5, 1);
  });

  test.each([1, 3])("%i outputs for other rows, in which columns that the vectors lack count", async (outputs) => {
    const vectors = randomRows(random, 70, 5);
    const input = randomRows(random, 40, 7, 0.6);
    const weights = randomRows(random, outputs, 70, 0.7);
    for (const kernel of kernels) {
      const out = new Float64Array(40 * outputs);
      await withKernel(kernel, toMatrix(vectors), async (held, upload) => {
        const rows = await upload(new CsrMatrix(...csrParts(input)));
        await held.evaluate(rows, range(40), range(70), new CsrMatrix(...csrParts(weights)), out);
        rows.release();
      });
      const sumOf = (own, row) =>
        own.reduce((sum, w, k) => sum + w * textbookKernel(kernel, [...vectors[k], 0, 0], row), 0);
      expectClose(
        out,
        input.map((row) => weights.map((own) => sumOf(own, row))),
        1e-5,
      );
    }
  });

  test("a round is one trip, and gives the worst pair of each group, the kept variables, their gradient and block", async () => {
    const X = randomRows(random, 200, 3);
    // As in a regression, two variables stand for each row.
    const places = range(400).map((k) => k % 200);
    const slopes = Float32Array.from(places, () => random.normal());
    const flags = Uint8Array.from(places, () => 1 + random.integer(3));
    const [capacity, stride, groupStarts] = [32, 48, Int32Array.of(0, 150, 400)];
    const block = new Float32Array(capacity * stride);
    const round = {
      members: Int32Array.of(5, 170, 390),
      changes: Float64Array.of(0.5, 0, -0.25),
      flags: Uint8Array.of(CAN_RISE | CAN_FALL | KEPT, 0, CAN_RISE | CAN_FALL | KEPT),
      leastRising: Float64Array.of(-1, -0.5),
      mostFalling: Float64Array.of(1, 0.5),
      drawsAtRandom: false,
    };
    const totals = new Float64Array(200);
    const { result, roundTrips } = await withKernel(RBF, toMatrix(X), async (held) => {
      const gradient = held.openGradient({
        rows: range(200),
        places,
        groupStarts,
        slopes,
        flags,
        capacity,
        stride,
        block,
      });
      const usage = await usageOf(gpu, () => gradient.advance(round));
      await gradient.read(totals);
      return usage;
    });
    const added = X.map((row) => 0.5 * textbookKernel(RBF, row, X[5]) - 0.25 * textbookKernel(RBF, row, X[190]));
    for (const [k, member] of round.members.entries()) flags[member] = round.flags[k];
    const slopeOf = (k) => slopes[k] + added[places[k]];
    const members = [...result.members];
    let settled = 0;
    for (const group of [0, 1]) {
      const own = [...range(400).slice(groupStarts[group], groupStarts[group + 1])].sort(
        (a, b) => slopeOf(a) - slopeOf(b),
      );
      expect(members).toContain(own.find((k) => flags[k] & CAN_RISE));
      expect(members).toContain(own.findLast((k) => flags[k] & CAN_FALL));
      const canJoin = (k) =>
        (flags[k] & CAN_RISE && slopeOf(k) <= round.mostFalling[group]) ||
        (flags[k] & CAN_FALL && slopeOf(k) >= round.leastRising[group]);
      settled += own.filter((k) => !canJoin(k)).length;
    }
    const groups = members.map((k) => +(k >= 150));
    expect([roundTrips, result.settled, groups, new Set(members).size]).toEqual([
      1,
      settled,
      groups.toSorted(),
      members.length,
    ]);
    expect([5, 390, 170].map((k) => members.includes(k))).toEqual([true, true, false]);
    expectClose([totals, result.totals], [added, members.map((k) => added[places[k]])], 1e-6, 1);
    expectClose(
      members.map((_, k) => block.subarray(k * stride, k * stride + members.length)),
      members.map((i) => members.map((j) => textbookKernel(RBF, X[places[i]], X[places[j]]))),
      1e-6,
    );
  });
});
