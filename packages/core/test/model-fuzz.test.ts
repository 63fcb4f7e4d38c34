// A damaged model of any format gives an SvmError or a model that works, and takes little time and memory.

import { readFileSync } from "node:fs";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { fixturePath, readCases } from "../../../test-support/data.js";
import { forAll } from "../../../test-support/properties.js";
import { joinSafetensors, splitSafetensors, withoutChecksum } from "../../../test-support/safetensors.js";
import { csrParts } from "../../../test-support/samples.js";
import { CsrMatrix, fromLibsvmModel, loadModel, SVR, SvmError, toBytes, toLibsvmModel } from "../src/index.js";

const RUNS = Number(process.env.SVM_FUZZ_RUNS ?? 3000);
const MOST_BYTES = 2 ** 28;

const files = readCases("files.json")
  .filter((entry) => entry.format === "libsvm-model" && !entry.expect.error)
  .map(({ file, Xtest }) => ({ text: readFileSync(fixturePath(`files/${file}`), "utf8"), probes: Xtest }));
const saved = [
  ...JSON.parse(readFileSync(fixturePath("models-v1.json"), "utf8")),
  ...files.map(({ text, probes }) => ({ model: fromLibsvmModel(text), probes })),
  { model: new SVR({ epsilon: 9 }).fit([[1, 2, 3, 4, 5, 6, 7]], [1]), probes: [[1, 2, 3, 4, 5, 6, 7]] },
].map(({ model, probes }) => ({ text: JSON.stringify(model), probes }));

const binary = saved.map(({ text, probes }) => ({ text: withoutChecksum(toBytes(loadModel(text))), probes }));

const NUMBERS = [
  "0",
  "1",
  "2",
  "3",
  "-1",
  "0.5",
  "1000",
  "10000",
  "2147483646",
  "2147483648",
  "1e308",
  "-1e308",
  "1e-320",
];
const WORDS = [
  ...NUMBERS,
  ...["", "nan", "inf", ":", "0:1", "2147483646:1", "\n", "SV", "probA", "label", "__proto__", "constructor"],
  ...["one_class", "nu_svr", "c_svc", "linear", "precomputed", "sigmoid\ncoef0 1", "polynomial\ndegree 1000\ncoef0 9"],
];
const VALUES = [
  ...NUMBERS.map(Number),
  ...[
    null,
    undefined,
    true,
    false,
    "x",
    [],
    {},
    [0],
    [[]],
    "linear",
    "precomputed",
    "classifier",
    "regressor",
    "one-class",
  ],
];
const pick = (random, list) => list[random.integer(list.length)];

/** A size is often written in several places, and is believed only if all of them change. */
function replaceEverywhere(random, text) {
  const number = pick(random, text.match(/(?<![\d.+-])\d+(?![\d.])/g) ?? ["0"]);
  return text.replace(new RegExp(`(?<![\\d.+-])${number}(?![\\d.])`, "g"), pick(random, NUMBERS));
}

function damageText(random, text) {
  const how = random.integer(8);
  if (how === 0) return text.slice(0, random.integer(text.length));
  if (how === 1) return replaceEverywhere(random, text);
  const parts = how < 4 ? text.split(/(?<=\n)/) : text.split(/([\s:])/);
  const replacement = how === 2 ? "" : how === 3 ? pick(random, parts) : pick(random, WORDS);
  return parts
    .with(how < 4 ? random.integer(parts.length) : 2 * random.integer(parts.length / 2), replacement)
    .join("");
}

function damageJson(random, text) {
  if (random.integer(5) === 0) return replaceEverywhere(random, text);
  const root = JSON.parse(text);
  let [node, key] = [root, pick(random, Object.keys(root))];
  while (Object.keys(node[key] instanceof Object ? node[key] : {}).length > 0 && random.uniform() < 0.85)
    [node, key] = [node[key], pick(random, Object.keys(node[key]))];
  if (Array.isArray(node) && random.integer(4) === 0) node.splice(Number(key), 1);
  else node[key] = pick(random, VALUES);
  return JSON.stringify(root);
}

function damageBytes(random, bytes) {
  const how = random.integer(6);
  if (how === 0) return bytes.with(random.integer(bytes.length), random.integer(256));
  const parts = unlessDamaged(() => splitSafetensors(bytes));
  if (!parts?.header?.__metadata__?.model) return bytes;
  const { header, data } = parts;
  if (how < 3) data[random.integer(data.length)] = pick(random, [0, 1, 2, 127, 128, 255, random.integer(256)]);
  else if (how === 3) return joinSafetensors(damageJson(random, JSON.stringify(header)), data);
  else header.__metadata__.model = unlessDamaged(() => damageJson(random, header.__metadata__.model));
  return joinSafetensors(header, data);
}

/** Earlier damage may leave nothing to parse. */
function unlessDamaged(parse) {
  try {
    return parse();
  } catch {
    return undefined;
  }
}

function unlessRefused(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof SvmError) return undefined;
    throw error;
  }
}

function use(model, probes) {
  for (const X of Array.isArray(probes[0]) ? [probes, new CsrMatrix(...csrParts(probes))] : [probes]) {
    const predicted = unlessRefused(() => model.predict(X));
    if (!predicted) continue;
    expect(predicted.filter((value) => model.classes?.includes(value) ?? Number.isFinite(value))).toHaveLength(
      probes.length,
    );
    const chances = unlessRefused(() => model.predictProba?.(X)) ?? [];
    expect(chances.flat().filter((chance) => !(chance >= 0 && chance <= 1))).toEqual([]);
  }
  expect(loadModel(JSON.stringify(model)).kind).toBe(model.kind);
  unlessRefused(() => toLibsvmModel(model));
}

test.each([
  ["fromLibsvmModel", fromLibsvmModel, files, damageText],
  ["loadModel", loadModel, saved, damageJson],
  ["loadModel, of bytes", loadModel, binary, damageBytes],
])("%s", (_name, open, originals, damage) => {
  let opened = 0;
  forAll({}, RUNS, ({ seed }) => {
    const random = new Random(seed);
    let { text, probes } = pick(random, originals);
    for (let left = random.integer(4) === 0 ? 2 : 1; left > 0; left--) text = damage(random, text);
    const before = process.memoryUsage().arrayBuffers;
    const model = unlessRefused(() => open(text));
    if (model) use(model, probes);
    if (model) opened++;
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(MOST_BYTES);
  });
  expect(opened / RUNS).toBeGreaterThan(0.05);
  expect(opened / RUNS).toBeLessThan(0.95);
});
