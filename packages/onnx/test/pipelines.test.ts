import { loadModel, permutationImportance, predictWithScores, SvmError, toBytes, toLibsvmModel } from "@svm/core";
import { Random, sum } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { forAll } from "../../../test-support/properties.js";
import { decodeModel, encodeModel } from "../src/file/protobuf.js";
import { fromOnnx, toOnnx } from "../src/index.js";
import { PIPELINES, pipelineFile, probesFor } from "./pipelines.js";

const { files, probes } = PIPELINES;
const open = (name) => fromOnnx(pipelineFile(name));
const ENCODED_TWICE = ["twice", "matrix-union"];

test.each(Object.entries(files))("%s answers as scikit-learn does, however it is saved", (name, expected) => {
  const model = open(name);
  const copies = [model, loadModel(JSON.stringify(model)), loadModel(toBytes(model))];
  if (ENCODED_TWICE.includes(name)) expectRefusal(() => toOnnx(model), "NOT_AVAILABLE", /encodes twice/);
  else copies.push(fromOnnx(toOnnx(model)));
  for (const copy of copies) {
    const { predictions, probabilities, decisions } = predictWithScores(copy, probesFor(name));
    if (model.kind === "regressor") expectClose(predictions, expected.predictions, 1e-5, 1);
    else expect(predictions).toEqual(expected.predictions);
    if (expected.probabilities) expectClose(probabilities, expected.probabilities, 1e-5, 1);
    else expect(probabilities).toBeUndefined();
    if (expected.decisions) expectClose(decisions, expected.decisions, 1e-5, 1);
  }
});

test.each(Object.keys(files))("%s has contributions that add up to its decision less one constant", (name) => {
  const model = open(name);
  const rows = probesFor(name).slice(0, 3);
  const machine = model.classes?.length > 2 ? model.machines[0] : model;
  const decisions = model.kind === "regressor" ? model.predict(rows) : machine.decisionFunction(rows);
  const constants = machine.contributions(rows).map((parts, row) => decisions[row] - sum(Object.values(parts)));
  expectClose(constants, [constants[0], constants[0], constants[0]], 1e-6, 1);
});

test.each([
  ["ensemble", /ensemble of 2.*ensemble=False/],
  ["linear-ensemble", /ensemble of 2.*ensemble=False/],
  ["isotonic", /isotonic.*method="sigmoid"/],
  ["pairs", /decision_function_shape="ovr"/],
  ["indicator", /add_indicator/],
  ["inner-normalizer", /Normalizer.*just before the estimator/],
])("%s is refused, with what to export in its place", (name, pattern) => {
  expectRefusal(() => open(`refused-${name}`), "NOT_AVAILABLE", pattern);
});

test("refuses the cells that scikit-learn refuses, and a row that lacks a column", () => {
  const predict = (changes) => () => open("usual").predict([probes[0], { ...probes[1], ...changes }]);
  expectRefusal(predict({ rooms: 9 }), "INVALID_DATA", /row 1, column "rooms".*"9".*never saw/);
  expectRefusal(predict({ region: null }), "INVALID_DATA", /"region".*missing/);
  expectRefusal(() => open("usual").predict([{ weight: 70 }]), "SHAPE_MISMATCH", /lacks the column/);
  expectRefusal(() => open("remainder").predict([{ ...probes[0], rooms: NaN }]), "INVALID_DATA", /no imputer/);
});

test("a model with no names takes arrays of its width only", () => {
  const model = open("matrix-imputer");
  expect(model.predict([[null, 50, undefined]])).toEqual(model.predict([Float32Array.of(NaN, 50, NaN)]));
  for (const row of [[1, 2], { a: 1, b: 2, c: 3 }])
    expectRefusal(() => model.predict([row]), "SHAPE_MISMATCH", /no names.*3 values/);
});

test("features, contributions and importances go by the columns", () => {
  const model = open("usual-regression");
  expect(model.featureNames).toEqual(expect.arrayContaining(["rooms = 3", "größe = klein or (missing)", "weight"]));
  expect(model.featureNames).not.toContain("rooms = 1");
  const totals = model.contributions(probes).map((parts) => sum(Object.values(parts)) + model.intercept);
  expectClose(totals, files["usual-regression"].predictions, 1e-5, 1);
  const importances = permutationImportance(model, probes, files["usual-regression"].predictions);
  expect(importances.slice(0, 2).map(({ column }) => column)).toContain("Unit_Price____");
});

test("sigmoids for the classes belong to no one pair, and to no LIBSVM file", () => {
  const model = open("calibrated-matrix");
  expectRefusal(() => model.machines[0].predictProba([[50, 0, 1]]), "NOT_AVAILABLE", /no probabilities/);
  expectRefusal(() => toLibsvmModel(loadModel({ ...model.toJSON(), steps: [] })), "NOT_AVAILABLE", /sigmoid for each/);
});

test.each([
  ["calibrated-two", "Sub", "Add"],
  ["calibrated-four", "Abs", "Identity"],
  ["calibrated-linear-three", "ReduceSum", "ReduceMax"],
  ["calibrated-linear-two", "Exp", "Abs"],
])("%s is refused once its last %s is %s", (name, before, after) => {
  const file = decodeModel(pipelineFile(name));
  file.graph.node.findLast(({ opType }) => opType === before).opType = after;
  expectRefusal(() => fromOnnx(encodeModel(file)), "NOT_AVAILABLE", /after its estimator/);
});

test("a graph that doubles its columns again and again is refused", () => {
  const file = decodeModel(pipelineFile("matrix-imputer"));
  const axis = [{ name: "axis", i: 1 }];
  const doubling = (k) => ({
    opType: "Concat",
    input: [k ? `x${k}` : "X", k ? `x${k}` : "X"],
    output: [`x${k + 1}`],
    attribute: axis,
  });
  file.graph.node[0].input = ["x50"];
  file.graph.node.unshift(...Array.from({ length: 50 }, (_, k) => doubling(k)));
  expectRefusal(() => fromOnnx(encodeModel(file)), "NOT_AVAILABLE", /over \d+ columns/);
});

test("a damaged file gives a model that runs, or an SvmError", () => {
  const names = Object.keys(files);
  forAll({}, 1500, ({ seed }) => {
    const random = new Random(seed);
    const pick = (list) => list[random.integer(list.length)];
    const name = pick(names);
    const bytes = Uint8Array.from(pipelineFile(name));
    const file = decodeModel(bytes);
    const { node, initializer = [], input } = file.graph;
    const damages = [
      () => bytes.set([random.integer(256)], random.integer(bytes.length)),
      () => pick(node).input.pop(),
      () => pick(node).attribute?.pop(),
      () => Object.assign(pick(node), { opType: pick(node).opType }),
      () => Object.assign(pick(node), { input: pick(node).input }),
      () => Object.assign(pick(initializer) ?? {}, pick(initializer), { name: pick(initializer)?.name }),
      () => Object.assign(pick(input), { type: pick([undefined, pick(input).type]) }),
    ];
    const damage = pick(damages);
    damage();
    let predicted = [];
    try {
      predicted = fromOnnx(damage === damages[0] ? bytes : encodeModel(file)).predict(probesFor(name).slice(0, 3));
    } catch (error) {
      if (!(error instanceof SvmError)) throw error;
    }
    expect(predicted).not.toContain(NaN);
  });
});
