import { readFileSync } from "node:fs";
import { fromLibsvmModel, Perceptron } from "@svm/core";
import { detectFormat, parseLibsvm } from "@svm/data";
import { describe, expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { json, read, write, svm } = scratchFolder();
const report = (name) => fixturePath(`reports/${name}`);
const textOf = (name) => readFileSync(report(name), "utf8");

test.each([1, 1e7])("tune follows the spread of a target, times %d", async (factor) => {
  write(
    "target.svm",
    textOf("11-tune-narrow-target.svm").replace(/^\S+/gm, (label) => label * factor),
  );
  expect((await json("tune", "target.svm", "--threads", "1")).test.r2).toBeGreaterThan(0.98);
});

test("a class that is never predicted is named beside the majority's score", async () => {
  const data = report("12-majority-only.csv");
  for (const args of [
    ["tune", data, "--threads", "1", "-C", "0.1,1", "--gamma", "0.1", "--metric", "accuracy", "-o", "majority.json"],
    ["evaluate", "majority.json", data],
    ["train", data, "--test", data, "--kernel", "rbf"],
  ])
    expect((await svm(args)).stderr.match(/"leaves" is never predicted.*92\.86%.*NEVER_PREDICTED/g)).toHaveLength(1);
  expect(
    (await svm(["train", data, "--test", data, "--kernel", "rbf", "--class-weight", "balanced"])).stderr,
  ).not.toContain("NEVER_PREDICTED");
});

test("a precomputed kernel's rows may start with their serial numbers, in any order", async () => {
  const data = report("16-precomputed.svm");
  const lines = textOf("16-precomputed.svm").split(/(?<=\n)/);
  write("reversed.svm", lines.toReversed().join(""));
  for (const path of [data, "reversed.svm"]) {
    const { report: fit, test } = await json(
      "train",
      path,
      "--kernel",
      "precomputed",
      "--test",
      data,
      "-o",
      "kernel.json",
    );
    // svm-train -t 4 gives obj = −0.5.
    expectClose([fit.dualObjective, test.accuracy], [0.5, 1], 1e-6);
    expect((await svm(["predict", "kernel.json", data])).stdout).toBe("prediction\n1\n1\n1\n-1\n-1\n-1\n");
  }
  write("some.svm", lines.slice(1).join(""));
  expect((await svm(["train", "some.svm", "--kernel", "precomputed"])).stderr).toContain("svm libsvm train -t 4");
});

test("a qid is the row's group", async () => {
  const { X, y, groups } = parseLibsvm(textOf("18-query-ids.svm"));
  expect([X.toRows().flat(), y, groups]).toEqual([
    [0.9, 0.1, 0.2, 0.7, 0.8, 0, 0, 0.9],
    [3, 1, 3, 1],
    [7, 7, 8, 8],
  ]);
  expect((await svm(["train", report("18-query-ids.svm")])).stdout).toContain("4 rows, 2 columns");
  expect((await svm(["tune", report("18-query-ids.svm"), "--hold-out", "0", "--folds", "3"])).stderr).toContain(
    "2 groups",
  );
  expect((await svm(["libsvm", "scale", report("18-query-ids.svm")])).stdout).toMatch(/^3 qid:7 1:1 /);
});

test("a fit may have over 1,000 classes, up to the limit", () => {
  const fit = (length) => {
    const y = Array.from({ length }, (_, k) => k);
    return new Perceptron({ epochs: 1 }).fit(
      y.map((k) => [k]),
      y,
    );
  };
  expect(fit(1001).classes).toHaveLength(1001);
  expect(() => fit(2001)).toThrow(/limit of 2000/);
});

// The expected values are those of LIBSVM 3.37.
describe("svm libsvm accepts what LIBSVM does", () => {
  write("line", "1 1:0.1\n1 1:2\n1 1:2.5\n-1 1:-0.1\n-1 1:-2\n");
  write("empty", "");
  async function run(line) {
    const { status, stdout, stderr } = await svm(["libsvm", ...line.split(" ")]);
    expect(status, stderr).toBe(0);
    return stdout;
  }
  async function trained(flags, data = "line") {
    await run(`train ${flags} ${data} model`);
    return read("model");
  }

  test("an infinite cost", async () => {
    expectClose(fromLibsvmModel(await trained("-t 0 -c inf")).weights, [10], 1e-3);
    expectClose(fromLibsvmModel(await trained("-s 3 -g 1 -c INF -e 1e-6")).predict([[0.1], [-0.1]]), [0.9, -0.9], 1e-3);
  });

  test("other spellings, and any value of a flag that is not used", async () => {
    expect(await trained("-w1.0 3 -w-1.0 2")).toBe(await trained("-w1 3 -w-1 2"));
    expect(await trained("-t 0 -g -1 -d -1 -n inf")).toBe(await trained("-t 0"));
  });

  test("a weight of 0", async () => {
    expect(fromLibsvmModel(await trained("-w1 0")).predict([[2], [-2]])).toEqual([-1, -1]);
  });

  test("blanks after a colon, and a sign before an index", async () => {
    write("spaced", read("line").replaceAll("1:", "1: ").replace("1:", "+1:"));
    const model = await trained("-t 0");
    expect(await trained("-t 0", "spaced")).toBe(model);
    expect(detectFormat("1 1: 0.5 2: 3\n-1 1: -1 2: 4\n")).toBe("libsvm");
    expect(fromLibsvmModel(model.replaceAll(":", ": ")).weights).toEqual(fromLibsvmModel(model).weights);
  });

  test("an empty file to predict or scale", async () => {
    await trained("-b 1");
    expect([await run("predict empty model out"), read("out")]).toEqual([
      "Accuracy = nan% (0/0) (classification)\n",
      "",
    ]);
    await run("predict -b 1 empty model out");
    expect(read("out")).toBe("labels 1 -1\n");
    expect([await run("scale -s ranges empty"), read("ranges")]).toEqual(["", "x\n-1 1\n"]);
  });

  test("cross-validation gives its score though a fold is infeasible or has no margin", async () => {
    write("apart", "1 1:1\n1 1:2\n1 1:2.5\n-1 1:-1\n-1 1:-2\n");
    expect(await run("train -s 1 -n 0.8 -v 5 apart")).toBe("Cross Validation Accuracy = 100%\n");
    write("mixed", "1 1:1\n-1 1:1\n1 1:2\n-1 1:0\n");
    expect(await run("train -s 1 -n 0.01 -t 0 -v 4 mixed")).toMatch(/^Cross Validation Accuracy = \d+%/);
    expect((await svm("libsvm train -s 1 -n 0.9 -v 5 apart".split(" "))).stderr).toContain("NU_INFEASIBLE");
  });
});
