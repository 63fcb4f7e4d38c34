import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { crc32 } from "node:zlib";
import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { fixturePath, readCases } from "../../../test-support/data.js";
import { joinSafetensors, splitSafetensors, withoutChecksum } from "../../../test-support/safetensors.js";
import { csrParts, randomClasses, textbookKernel } from "../../../test-support/samples.js";
import {
  CsrMatrix,
  certify,
  fromLibsvmModel,
  LinearSVC,
  LinearSVR,
  loadModel,
  Nystroem,
  OneClassSVM,
  Pipeline,
  StandardScaler,
  SVC,
  SVR,
  supportCount,
  TableEncoder,
  toBytes,
  toJson,
} from "../src/index.js";
import { loadModel as loadToPredict } from "../src/predict.js";

const { X, y } = randomClasses(new Random(1), 120, 3, 3);
const targets = X.map(([a, b]) => a * b);
const fixtures = [1, 2, 3, 4, 5].flatMap((version) =>
  JSON.parse(readFileSync(fixturePath(`models-v${version}.json`), "utf8")),
);
const weights = X.map((_, k) => 1 + (k % 3));
const gram = X.map((a) => X.map((b) => textbookKernel({ type: "rbf", gamma: 1 }, a, b)));
const named = X.map(([a, b]) => ({ tensor: a, "machines.weights": b > 0 ? "tensor" : "é", kernel: [a, b] }));
const others = [
  ["weighted", new SVC({ probability: true }).fit(X, y, { sampleWeight: weights }), X],
  ["sparse", new SVC().fit(new CsrMatrix(...csrParts(X)), y), X],
  ["precomputed", new SVC({ kernel: "precomputed" }).fit(gram, y), gram],
  ["linear", new LinearSVC().fit(X, y, { sampleWeight: weights }), X],
  ["intervals", new SVR({ intervals: true }).fit(X, targets), X],
  ["no support vector", new SVR({ epsilon: 99 }).fit(X, targets), X],
  ["one class", new OneClassSVM().fit(X), X],
  ["warnings in some pairs", new SVC({ maxIterations: 25 }).fit(X, y), X],
  ["Nystroem", new Pipeline([new Nystroem({ components: 9 }), new LinearSVC()]).fit(X, y), X],
  ["columns named like fields", new Pipeline([new TableEncoder(), new SVC()]).fit(named, y), named],
];
const outputsOf = (model, rows) =>
  model.kind === "regressor"
    ? model.predict(rows)
    : (model.pairwiseDecisions ?? model.decisionFunction).call(model, rows);
const scoresOf = (model, rows) => (model.kernel.type === "linear" ? model.classScores(rows) : outputsOf(model, rows));

describe("bytes lose nothing", () => {
  const imported = readCases("files.json")
    .filter((entry) => entry.format === "libsvm-model" && !entry.expect.error)
    .map(({ file }) => [file, fromLibsvmModel(readFileSync(fixturePath(`files/${file}`), "utf8"))]);
  test.each([...fixtures.map(({ name, model }) => [name, loadModel(model)]), ...others, ...imported])(
    "%s",
    (_name, model) => {
      for (const load of [loadModel, loadToPredict])
        expect(JSON.stringify(load(toBytes(model)))).toBe(JSON.stringify(model));
      expect(toJson(model)).toBe(JSON.stringify(model));
    },
  );

  test("a function kernel is passed again, rounded or not", () => {
    const kernel = (a, b) => textbookKernel({ type: "rbf", gamma: 1 }, a, b);
    const model = new SVC({ kernel }).fit(X, y);
    for (const float32 of [false, true])
      expect(loadModel(toBytes(model, { float32 }), { kernel }).predict(X)).toEqual(model.predict(X));
  });
});

// Python's safetensors wrote these again, in its own order. They are never rewritten.
test.each([1, 5])("a saved file of version %i opens whole", (version) => {
  const { model } = fixtures.find((entry) => entry.model.version === version);
  const bytes = readFileSync(fixturePath(`model-v${version}.safetensors`));
  expect(loadModel(bytes).toJSON()).toEqual({ ...model, version: 5 });
});

test.each([
  ["U8", 255],
  ["I8", -128],
  ["U16", 256],
  ["I16", -129],
  ["U32", 2 ** 32 - 1],
  ["I32", -(2 ** 31)],
  ["F32", 2 ** 32],
  ["F32", 0.25],
  ["F64", 2 ** 32 + 1],
  ["F64", 0.1],
])("an array is %s if it holds %d", (dtype, value) => {
  const rows = [
    [0, 1],
    [value, 2],
  ];
  const bytes = toBytes(new SVC().fit(rows, [0, 1]));
  expect(splitSafetensors(bytes).header["supportVectors.data"]).toMatchObject({ dtype, shape: [2, 2] });
  expect(loadModel(bytes).supportVectors.toRows()).toEqual(rows);
});

test("loadModel takes any view or buffer, of bytes or of JSON, and keeps none of it", () => {
  const [, model] = others[0];
  const bytes = toBytes(model);
  const shifted = Buffer.concat([Buffer.alloc(3), bytes, Buffer.alloc(2)]).subarray(3, -2);
  const foreign = runInNewContext("new Uint8Array(bytes).buffer", { bytes });
  const text = Buffer.from(`\uFEFF${JSON.stringify(model)}`);
  const loaded = [shifted, foreign, new DataView(bytes.buffer), text].map((given) => loadModel(given));
  for (const given of [shifted, bytes]) given.fill(0);
  for (const each of loaded) expect(each.predictProba(X)).toEqual(model.predictProba(X));
});

describe.each([toBytes, toJson])("%o", (save) => {
  test.each(others)("compact predicts the same, and float32 nearly: %s", (_name, model, rows) => {
    const [compact, rounded] = [{ compact: true }, { float32: true }].map((options) => loadModel(save(model, options)));
    expect(scoresOf(compact, rows)).toEqual(scoresOf(model, rows));
    expectClose(scoresOf(rounded, rows), scoresOf(model, rows), 1e-5);
    for (const small of [compact, rounded]) {
      expect(small.toJSON().version).toBe(model.toJSON().version);
      expect(small.report).toEqual(model.report);
      expectRefusal(() => certify(small, rows, y), "NOT_AVAILABLE", /compact/);
    }
  });

  test("rounding that would change the answers is refused", () => {
    const times = X.map(([a, b]) => [1.7e9 + 20 * a, b]);
    const sides = X.map(([a]) => a > 0);
    for (const estimator of [new SVC({ gamma: 0.01 }), new LinearSVC()]) {
      expectRefusal(() => save(estimator.fit(times, sides), { float32: true }), "NOT_AVAILABLE", /Rounding/);
      const scaled = new Pipeline([new StandardScaler(), estimator]).fit(times, sides);
      expect(loadModel(save(scaled, { float32: true })).predict(times)).toEqual(scaled.predict(times));
    }
    const line = new LinearSVR().fit(
      times,
      X.map(([a]) => a),
    );
    expectRefusal(() => save(line, { float32: true }), "NOT_AVAILABLE", /Rounding/);
  });

  test("values beyond float32's range stay whole", () => {
    const huge = X.map((row) => row.map((value) => value * 1e60));
    const model = new SVC().fit(huge, y);
    expect(loadModel(save(model, { float32: true })).supportVectors.data).toEqual(model.supportVectors.data);
  });

  test("refuses what is not a model, and unknown options", () => {
    expectRefusal(() => save({}), "INVALID_MODEL");
    expectRefusal(() => save(others[0][1], { float: true }), "UNKNOWN_OPTION", /float32/);
  });
});

test("a compact model does not pass its vectors' places off as training rows", () => {
  const [kernel, precomputed, linear] = [0, 2, 3].map((k) => loadModel(toBytes(others[k][1], { compact: true })));
  for (const model of [kernel, kernel.machines[1], linear]) expectRefusal(() => model.supportIndices, "NOT_AVAILABLE");
  expectRefusal(() => new SVC().fit(X, y, { warmStart: kernel }), "NOT_AVAILABLE");
  expect(precomputed.supportIndices).toEqual(others[2][1].supportIndices);
  expect([kernel, linear].map(supportCount)).toEqual([others[0][1].supportIndices.length, null]);
});

test("a compact linear model of many classes is the size of its weights", () => {
  const [classes, cols] = [60, 100];
  const rows = randomClasses(new Random(2), 3 * classes, cols).X;
  const labels = rows.map((_, k) => k % classes);
  const model = new LinearSVC().fit(rows, labels);
  const bytes = toBytes(model, { float32: true });
  expect(splitSafetensors(bytes).header["machines.weights"]).toMatchObject({ dtype: "F32", shape: [classes, cols] });
  // The header holds the settings as a string within JSON.
  const settings = JSON.stringify(JSON.stringify(model.settings)).length;
  expect(bytes.length - settings).toBeLessThan(4 * classes * cols + 20 * classes + 2000);
});

describe("damaged bytes are refused", () => {
  const bytes = toBytes(others[0][1]);

  test("cut off anywhere, or with more after them", () => {
    for (let length = 8; length < bytes.length; length += 11)
      expectRefusal(() => loadModel(bytes.subarray(0, length)), "INVALID_MODEL", /cut off/);
    expectRefusal(() => loadModel(Buffer.concat([bytes, Buffer.from("\n")])), "INVALID_MODEL", /after its end/);
    expectRefusal(() => loadModel(new Uint8Array(0)), "INVALID_MODEL", /empty/);
  });

  test("with any one bit flipped, unless the model is the same", () => {
    const whole = JSON.stringify(loadModel(bytes));
    const opened = [];
    for (let at = 0; at < bytes.length; at++) {
      try {
        opened.push(JSON.stringify(loadModel(bytes.with(at, bytes[at] ^ (1 << (at % 8))))));
      } catch (error) {
        expect(error.code).toBe("INVALID_MODEL");
      }
    }
    expect(opened.filter((text) => text !== whole)).toEqual([]);
    expect(JSON.stringify(loadModel(withoutChecksum(bytes)))).toBe(whole);
  });

  test("by a checksum that is the CRC-32 which the manual describes", () => {
    const { header, data } = splitSafetensors(bytes);
    const { __metadata__: own, ...tensors } = header;
    const parts = Object.keys(tensors)
      .sort()
      .flatMap((name) => [Buffer.from(name + tensors[name].dtype), data.subarray(...tensors[name].data_offsets)]);
    expect(Number.parseInt(own.checksum, 16)).toBe(crc32(Buffer.concat([Buffer.from(own.model), ...parts])));
  });

  const vectors = "supportVectors.data";
  test.each([
    [(header) => delete header.__metadata__, /not a saved model/],
    [(header) => Object.assign(header[vectors], { dtype: "BF16" }), /dtype must be/],
    [(header) => header[vectors].shape.push(2), /out of place/],
    [(header) => delete header[vectors], /out of place/],
    [
      (header) => Object.assign(header, { "__proto__.x": { dtype: "U8", shape: [0], data_offsets: [0, 0] } }),
      /out of place/,
    ],
    [(header, data) => data.writeDoubleLE(NaN, header[vectors].data_offsets[0]), /supportVectors.data.*NaN/],
    [(header, data) => data.writeDoubleLE(NaN, header["machines.intercept"].data_offsets[0]), /intercept must be/],
    [(header, data) => data.fill(255, ...header["machines.support"].data_offsets), /support must be increasing/],
    [(header, data) => data.fill(1, ...header["machines.indptr"].data_offsets), /machines/],
    [({ __metadata__: own }) => Object.assign(own, { model: own.model.replace(":5,", ":99,") }), /version 99.*Upgrade/],
  ])("%#", (damage, pattern) => {
    const { header, data } = splitSafetensors(withoutChecksum(bytes));
    damage(header, data);
    expectRefusal(() => loadModel(joinSafetensors(header, data)), "INVALID_MODEL", pattern);
  });
});
