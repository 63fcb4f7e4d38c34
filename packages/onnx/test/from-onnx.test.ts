import { certify, fromLibsvmModel, loadModel, predictWithScores, SvmError, toBytes, toLibsvmModel } from "@svm/core";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { forAll } from "../../../test-support/properties.js";
import { decodeModel, encodeModel } from "../src/file/protobuf.js";
import { fromOnnx, toOnnx } from "../src/index.js";
import { ANSWERS, CASES, outputsOf, skl2onnxFile } from "./models.js";

const { probes, files } = ANSWERS;

test.each(Object.entries(files))("skl2onnx's %s answers as it does in Python", (name, expected) => {
  const model = loadModel(toBytes(fromOnnx(skl2onnxFile(name))));
  const { label, prediction, probabilities, scores } = outputsOf(model, probes);
  if (prediction) return expectClose(prediction, expected.predictions, 1e-5, 1);
  expect(label).toEqual(expected.predictions);
  expect(predictWithScores(model, probes).predictions).toEqual(label);
  if (model.kind === "classifier") expect(model.predictTop(probes, 1).map(([best]) => best.label)).toEqual(label);
  if (expected.votes) expect(model.classScores(probes)).toEqual(expected.votes.map((row) => row.map(Math.abs)));
  else if (expected.probabilities) expectClose(probabilities, expected.probabilities.flat(), 1e-5, 1);
  else expectClose(scores, expected.scores?.flat() ?? expected.pairsForFirst.flat().map((f) => -f), 1e-5, 1);
});

test("the files have ties of votes, and labels that are not the most probable class", () => {
  const isTie = (votes) => votes.filter((count) => count === Math.max(...votes)).length > 1;
  expect(fromOnnx(skl2onnxFile("svc-linear-ties")).classScores(probes).some(isTie)).toBe(true);
  const { predictions, probabilities } = files["svc-tied-probabilities"];
  expect(probabilities.some((row, k) => row[predictions[k]] < Math.max(...row))).toBe(true);
});

test.each(["svc-rbf", "linear-svc-no-intercept"])("%s says what the file cannot tell, and knows its width", (name) => {
  const model = fromOnnx(skl2onnxFile(name));
  expect([model.report.stopReason, model.libsvm, model.state.origin.type]).toEqual(["imported", null, "onnx"]);
  expectRefusal(() => model.supportIndices, "NOT_AVAILABLE", /ONNX/);
  expectRefusal(() => certify(model, probes, files[name].predictions), "NOT_AVAILABLE", /ONNX/);
  expectRefusal(() => model.predict([[1, 2, 3, 4]]), "SHAPE_MISMATCH");
});

test.each(["svc-rbf", "svc-sigmoid"])("%s goes on to LIBSVM's format", (name) => {
  expect(fromLibsvmModel(toLibsvmModel(fromOnnx(skl2onnxFile(name)))).predict(probes)).toEqual(files[name].predictions);
});

test.each([
  ["tree", /TreeEnsembleClassifier/],
  ["pca", /"MatMul" in front/],
  ["clipped", /"Clip" in front/],
  ["l1-norm", /L1 norm/],
  ["one-vs-rest", /4 estimators/],
  ["logistic", /LOGISTIC/],
  ["two-targets", /2 targets/],
])("refuses by name: %s", (name, pattern) => {
  expectRefusal(() => fromOnnx(skl2onnxFile(`refused-${name}`)), "NOT_AVAILABLE", pattern);
});

test.each([
  [{ opType: "Exp" }, /"Exp"/],
  [{ opType: "Cast", attribute: [{ name: "to", i: 7 }] }, /"Cast" after/],
  [{ opType: "Identity", domain: "com.example" }, /com.example.Identity/],
])("refuses an operator that someone added after a regression: %j", (added, pattern) => {
  const file = decodeModel(skl2onnxFile("svr"));
  file.graph.node.push({ ...added, input: [file.graph.output[0].name], output: ["last"] });
  file.graph.output = [{ name: "last" }];
  expectRefusal(() => fromOnnx(encodeModel(file)), "NOT_AVAILABLE", pattern);
});

test("takes any form of bytes, and says what else it was given", () => {
  const bytes = skl2onnxFile("svr");
  const padded = Uint8Array.of(0, ...bytes);
  for (const form of [new Uint8Array(bytes).buffer, padded.subarray(1), new DataView(padded.buffer, 1)])
    expect(fromOnnx(form).predict(probes)).toEqual(fromOnnx(bytes).predict(probes));
  expectRefusal(() => fromOnnx(bytes.toString()), "INVALID_MODEL", /bytes/);
  expectRefusal(() => fromOnnx(new Uint8Array(0)), "INVALID_MODEL", /empty/);
  expectRefusal(() => fromOnnx(Buffer.from("version https://git-lfs")), "INVALID_MODEL", /not an ONNX.*git-lfs/);
});

const [makeTable, tableRows] = CASES["a table"];
const own = toOnnx(makeTable());

test("a file cut off anywhere is refused, unless it lost only an operator set", () => {
  for (const bytes of [skl2onnxFile("svc-probabilities"), own]) {
    const opened = [];
    for (let length = 0; length < bytes.length; length += bytes === own ? 23 : 1) {
      try {
        fromOnnx(bytes.subarray(0, length));
        opened.push(length);
      } catch (error) {
        expect(error.code).toBe("INVALID_MODEL");
      }
    }
    expect(opened.filter((length) => length < bytes.length - 20)).toEqual([]);
  }
});

/** The model of the file with a few bytes changed, or nothing if that is refused. */
function tryDamaged(bytes, random, use) {
  const changed = Uint8Array.from(bytes);
  for (let count = 1 + random.integer(3); count > 0; count--)
    changed[random.integer(bytes.length)] = random.integer(256);
  try {
    return use(fromOnnx(changed));
  } catch (error) {
    expect(error).toBeInstanceOf(SvmError);
    return undefined;
  }
}

test("changing bytes of skl2onnx's files gives a model that runs, or an SvmError", () => {
  const all = Object.keys(files).map(skl2onnxFile);
  forAll({}, 1500, ({ seed }) => {
    const random = new Random(seed);
    const predicted = tryDamaged(all[random.integer(all.length)], random, (model) => model.predict(probes.slice(0, 3)));
    expect(predicted ?? []).not.toContain(NaN);
  });
});

test("changing bytes of our own file never changes a prediction", () => {
  const expected = fromOnnx(own).predictProba(tableRows);
  forAll({}, 200, ({ seed }) => {
    expect(tryDamaged(own, new Random(seed), (model) => model.predictProba(tableRows)) ?? expected).toEqual(expected);
  });
});
