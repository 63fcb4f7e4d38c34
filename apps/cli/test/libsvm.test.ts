import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fromLibsvmModel } from "@svm/core";
import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { fixturePath } from "../../../test-support/data.js";
import { dataText, lacksLibsvm, libsvm, parsePredictions, runLibsvm } from "../../../test-support/libsvm.js";
import { randomClasses, textbookKernel } from "../../../test-support/samples.js";
import { scratchFolder } from "./run.js";

const { cwd, read, write, svm: runWords } = scratchFolder();
const file = (name) => fixturePath(`files/${name}`);
const wordsOf = (line) => (Array.isArray(line) ? line : line.split(" "));
const run = (line) => runWords(wordsOf(line));
const real = (line) => libsvm(line.split(" ")[0], line.split(" ").slice(1), cwd);

async function svm(line) {
  const { status, stdout, stderr } = await run(line);
  expect(status, stderr).toBe(0);
  return stdout;
}

const random = new Random(2);
const sample = randomClasses(random, 90, 4, 3, 0.8);
const X = sample.X.map((row) => row.map((value) => Math.round(value * 1000) / 1000));
const three = sample.y.map((code) => [7, -2, 5][code]);
const table = X.map((row) => X.map((other) => textbookKernel({ type: "rbf", gamma: 0.3 }, row, other)));
mkdirSync(join(cwd, "data"));
write(
  "data/two",
  dataText(
    X,
    sample.y.map((code) => (code === 0 ? -1 : 1)),
  ),
);
write("three", dataText(X, three));
write("zero", dataText(X, three, { base: 0 }));
write(
  "real",
  dataText(
    X,
    X.map((row) => row[0] - row[1] ** 2 / 2 + 0.1 * random.normal()),
  ),
);
write("kernel", dataText(table, three, { isKernel: true }));
write(
  "some-kernel",
  read("kernel")
    .split(/(?<=\n)/)
    .slice(20)
    .reverse()
    .join(""),
);
write("single", "3 1:1\n3 2:2\n");

test("convert goes both ways, and other commands take either form", async () => {
  await svm(["convert", file("multiclass-prob.model"), "--to", "json", "-o", "m.json"]);
  await svm("convert m.json --to libsvm -o m.model");
  expect(read("m.model")).toBe(readFileSync(file("multiclass-prob.model"), "utf8"));
  expect(await svm("predict m.model three --proba")).toBe(await svm("predict m.json three --proba"));
});

test("--zero-based moves a LIBSVM model's columns together with the data's", async () => {
  const args = ["predict", file("svr-prob.model"), "three"];
  const values = (text) => text.trimEnd().split("\n").slice(1).map(Number);
  expectClose(values(await svm([...args, "--zero-based"])), values(await svm(args)), 1e-12);
});

test.each(["convert", "libsvm", "libsvm train", "libsvm predict", "libsvm scale"])(
  "%s --help has an example",
  async (name) => {
    expect(await svm(`${name} --help`)).toContain(`Example:\n  svm ${name} `);
  },
);

write("bad-ranges", "x\n-1 1\n1 0 1\n2 5\n");
test.each([
  ["libsvm train -x 1 three out", 2, /no flag "-x"/],
  ["libsvm train -c abc three out", 2, /-c must be/],
  ["libsvm train three -c 1", 2, /flags first/],
  ["libsvm predict three out", 2, /DATA MODEL OUTPUT/],
  ["libsvm scale -l 1 three", 2, /lower limit/],
  ["libsvm train real out", 1, /row 0.*whole number.*-s 3/],
  ["libsvm train -t 4 three out", 1, /0:serial/],
  ["libsvm scale -r bad-ranges three", 1, /bad-ranges: line 4/],
  [["libsvm", "predict", "-b", "1", "three", file("binary.model"), "out"], 1, /no probabilities/],
  [["convert", file("cut-sv-lines.model"), "--to", "json", "-o", "out"], 1, /cut-sv-lines.model: .*line 5/],
])("%s is refused, and writes nothing", async (line, status, pattern) => {
  expect(await run(line)).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(pattern) });
  expect(existsSync(join(cwd, "out"))).toBe(false);
});

describe.skipIf(lacksLibsvm)("beside LIBSVM's programs", () => {
  /** Both programs predict with one model. */
  async function expectSameOutput(flags, data, model) {
    const printed = real(`predict ${flags} ${data} ${model} theirs`).replace(/^Model supports.*\n/, "");
    expect(await svm(`libsvm predict ${flags} ${data} ${model} ours`)).toBe(printed);
    if (!printed.includes("regression")) return expect(read("ours")).toBe(read("theirs"));
    expectClose(parsePredictions(read("ours")).predicted, parsePredictions(read("theirs")).predicted, 1e-13);
  }

  // Each γ is exact in float32, to which older releases round it.
  test.each([
    ["-h 0 -m 50 -w-1 2 -w-1 1.5 -c 2", "data/two"],
    ["-s 0 -t 1 -d 2 -r 1 -b 1", "three"],
    ["-s 1 -n 0.4 -g 0.125", "zero"],
    ["-s 2 -n 0.3", "data/two"],
    ["-s 3 -p 0.2 -b 1", "real"],
    ["-s 4 -t 3 -g 0.015625 -r -0.5", "real"],
    ["-t 4", "some-kernel"],
    ["-t 0", "single"],
  ])("train %s %s", async (flags, data) => {
    const name = `${data.replace("data/", "")}.model`;
    real(`train -e 1e-7 ${flags} ${data} reference`);
    expect(await svm(`libsvm train -q -e 1e-7 ${flags} ${data}`)).toBe("");
    const header = (text) => text.split("\nSV\n")[0].replace(/^(rho|prob\w+) .*/gm, "$1");
    expect(header(read(name))).toBe(header(read("reference")));
    const [ours, theirs] = [name, "reference"].map((path) => read(path).split("\nSV\n")[1].split("\n"));
    const vector = (line) => line.replace(/^([^: ]+ )+/, "");
    expect(ours.map(vector)).toEqual(theirs.map(vector));
    const values = (path) => {
      const model = fromLibsvmModel(read(path));
      const rows = data === "some-kernel" ? table : X;
      return (model.pairwiseDecisions ?? model.decisionFunction ?? model.predict).call(model, rows);
    };
    expectClose(values(name), values("reference"), 1e-4);
    // The one-class training rows include those on the boundary, which rounding decides.
    write(
      "moved",
      dataText(
        X.map((row) => row.map((value) => 1.01 * value)),
        three.map(() => 1),
      ),
    );
    await expectSameOutput(`-b ${Number(flags.includes("-b 1"))}`, flags.includes("-s 2") ? "moved" : data, name);
  });

  test("without -b 1, a model with probabilities predicts by votes", async () => {
    real("train -b 1 -c 0.1 three voting");
    await expectSameOutput("-b 0", "three", "voting");
  });

  test("evaluate reads a precomputed kernel's serial numbers as svm-predict does", async () => {
    real("train -t 4 some-kernel precomputed");
    const { correct } = JSON.parse(await svm("evaluate precomputed kernel --json"));
    expect(real("predict kernel precomputed theirs")).toContain(`(${correct}/90)`);
  });

  test("-b 1 gives a one-class model LIBSVM's density marks", async () => {
    await svm("libsvm train -s 2 -b 1 -e 1e-7 data/two marked");
    const marksOf = (path) => fromLibsvmModel(read(path)).libsvm.probabilityParameters;
    const marks = marksOf("marked");
    expect(marks).toEqual(marks.toSorted((a, b) => a - b));
    expect(marks.filter((mark) => mark < 0)).toHaveLength(5);
    // Older releases have none to compare with.
    if (runLibsvm("train", wordsOf("-s 2 -b 1 -e 1e-7 data/two reference"), cwd).status !== 0) return;
    // Rounding decides the side of the rows on the boundary, which moves the cuts by a few rows.
    expectClose(marks, marksOf("reference"), 0.1);
    await expectSameOutput("-b 1", "three", "marked");
  });

  // Leaving one row out at a time, the folds are the same in both programs.
  write(
    "few",
    read("three")
      .split(/(?<=\n)/)
      .slice(0, 20)
      .join(""),
  );
  test.each(["-v 50 few", "-t 4 -v 70 some-kernel", "-s 3 -v 20 few"])("cross-validation: %s", async (flags) => {
    expect(await svm(`libsvm train -q -e 1e-9 ${flags}`)).toBe(real(`train -q -e 1e-9 ${flags}`));
  });

  write("odd", "1.5 1:2 3:5 4:1e-7 6:65\n0.1 2:1 3:5 4:1e9 6:128\n-3 1:-3 3:5 7:0.1234567891\n2 3:5\n");
  test.each([
    ["-l 0 -y 0 1", "odd", "real"],
    ["-l -2.5 -u 1e7", "real", "odd"],
  ])("scale %s %s", async (flags, data, other) => {
    expect(await svm(`libsvm scale ${flags} -s ours ${data}`)).toBe(real(`scale ${flags} -s theirs ${data}`));
    expect(read("ours")).toBe(read("theirs"));
    expect(await svm(`libsvm scale -r theirs ${other}`)).toBe(real(`scale -r ours ${other}`));
  });
});
