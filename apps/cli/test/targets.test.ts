// Targets as people write them: sets of labels, and classes that are numbered.
import { planTraining, trainModel } from "@svm/core";
import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { svm, json, write } = scratchFolder();
const trainOn = (name, end) => {
  const [train, later] = [name, `${name}.new`].map((stem) => fixturePath(`defaults/${stem}.${end}`));
  return ["train", train, "--test", later];
};
const labelsOf = ({ perLabel }) => perLabel.map(({ label }) => label);

describe("sets of labels", () => {
  const NAMES = ["calm", "happy", "sad"];
  const FLAGS = Array.from({ length: 70 }, (_, k) => [1, 2, 4].map((bit) => Number(((1 + (k % 7)) & bit) > 0)));
  const chosen = (flags, names = NAMES) => names.filter((_, k) => flags[k]);
  const csv = (header, cellsOf, rows = FLAGS) =>
    `u,v,w,${header}\n${rows.map((flags, k) => `${flags.map((flag) => flag + k / 1000)},${cellsOf(flags)}\n`).join("")}`;

  test.each([
    ["01-multi-hot", "jsonl", [0, 1, 2, 3, 4]],
    ["09-joined-labels", "csv", ["account", "billing", "legal", "shipping", "tech"]],
  ])("%s", async (name, end, labels) => {
    const { test: scores } = await json(...trainOn(name, end), "--target", "labels");
    expect(labelsOf(scores)).toEqual(labels);
    expect(scores.microF1).toBeGreaterThan(0.99);
  });

  test.each([
    ...["|", "; ", ",", "/", " + ", " & ", " ", "、", "，"].map((joiner) => [
      (flags) => chosen(flags).join(joiner),
      NAMES,
    ]),
    [(flags) => chosen(flags, [1, 4, 27]).join(), [1, 4, 27]],
    [(flags) => `{${chosen(flags)}}`, NAMES],
    [(flags) => `('${chosen(flags).join("', '")}',)`, NAMES],
    [(flags) => `array(['${chosen(flags).join("' '")}'], dtype=object)`, NAMES],
    [(flags) => `[${flags.join(". ")}.]`, [0, 1, 2]],
    [(flags) => `[${flags.map((flag) => (flag ? "True" : "False")).join(", ")}]`, [0, 1, 2]],
    [(flags) => flags.join(" "), [0, 1, 2]],
    [(flags) => flags.map((flag) => flag.toFixed(1)).join(), [0, 1, 2]],
    [(flags) => `[${flags.map((flag) => 2 * flag - 1)}]`, [0, 1, 2]],
    [(flags) => `['${flags.join("', '")}']`, [0, 1, 2]],
  ])("%#: one column, in training and in a later file of two rows", async (cellOf, labels) => {
    const quoted = (flags) => `"${cellOf(flags)}"`;
    write("all.csv", csv("tags", quoted));
    write("few.csv", csv("tags", quoted, [FLAGS[2], FLAGS[3]]));
    await json("train", "all.csv", "--target", "tags", "-o", "m.json");
    const scores = await json("evaluate", "m.json", "few.csv");
    expect([scores.microF1, labelsOf(scores)]).toEqual([1, labels]);
  });

  test.each([
    ["Audio|Cables", "Audio|Other", "Audio", "Video|Cables", "Video|Other", "Video|Screens"],
    ["Austin, TX", "Dallas, TX", "Reno, NV", "Washington, DC", "Seattle, Washington", "Washington"],
    ["very good", "good", "very bad", "bad", "not good", "not bad"],
    ["Sci/Tech", "World", "Hotels, Bars & Cafes", "Hotels"],
    ["A/A", "A/G", "G/G", "G/A", "A/T", "T/G"],
    ["1/2", "1/3", "2/3", "1", "2", "3"],
    ["1,5", "2,1", "1", "2", "5"],
    ["[deleted]", "[kept]"],
    ["(0, 10]", "(10, 20]"],
    ["A+", "B+", "AB+", "A", "B"],
  ])("%s and the like stay classes", (...classes) => {
    const rows = Array.from({ length: 60 }, (_, k) => ({ x: Math.sin(k), label: classes[k % classes.length] }));
    expect(planTraining({ rows }).classes).toEqual(classes);
  });

  test("sorted labels are split though the late ones never come first or alone", () => {
    const weathers = ["clear", "cloudy", "haze"];
    const rows = Array.from({ length: 192 }, (_, k) => {
      const grounds = ["mine", "primary", "road", "water"].filter((_, bit) => (k >> bit) & 1);
      return { x: Math.sin(k), label: [...(k & 16 ? ["arable"] : []), weathers[k % 3], ...grounds].join(" ") };
    });
    expect(planTraining({ rows }).classes.toSorted()).toEqual(
      "arable clear cloudy haze mine primary road water".split(" "),
    );
  });

  test("numbered labels are no header", async () => {
    const lines = FLAGS.toReversed().map(
      (flags) => `the ${chosen(flags).join(" and the ")} one\t${chosen(flags, [1, 4, 27])}\n`,
    );
    write("all.tsv", lines.join(""));
    const { test: scores } = await json("train", "all.tsv", "--text", "1", "--test", "all.tsv");
    expect([scores.rows, labelsOf(scores)]).toEqual([70, [1, 4, 27]]);
  });

  test("splitting is said, and can be turned off", async () => {
    write(
      "all.csv",
      csv("label", (flags) => chosen(flags).join("|")),
    );
    expect((await svm(["train", "all.csv"])).stdout).toMatch(/joined by "\|".*--categorical/s);
    expect((await json("train", "all.csv", "--categorical", "label", "--test", "all.csv")).test.classes).toHaveLength(
      7,
    );
  });

  test.each([
    ["0", "1"],
    ["No", "Yes"],
    ["FALSE", "TRUE"],
    ["", "x"],
  ])("a column for each label, of %j and %j", async (...words) => {
    write(
      "all.csv",
      csv(NAMES, (flags) => flags.map((flag) => words[flag])),
    );
    const { test: scores } = await json(
      "train",
      "all.csv",
      "--target",
      "calm, Happy,6",
      "--test",
      "all.csv",
      "-o",
      "m.json",
    );
    expect([scores.microF1, labelsOf(scores)]).toEqual([1, NAMES]);
    expect(await json("evaluate", "m.json", "all.csv")).toEqual(scores);
    expect((await svm(["predict", "m.json", "-"], "u,v,w\n0,1,0\n")).stdout).toBe('prediction\n"[""happy""]"\n');
  });

  test("several targets in the library, of which one has a comma in its name", async () => {
    const rows = FLAGS.map(([a, b], k) => ({ x: a + k / 1000, y: b + k / 1000, "a, b": a, c: b }));
    const { model } = await trainModel({ rows }, { target: ["a, b", "c"] });
    expect(model.predict([{ x: 1, y: 1 }])).toEqual([["a, b", "c"]]);
  });

  test("what cannot be sets is refused with its line", async () => {
    write("all.csv", csv(NAMES, String));
    expect((await svm(["train", "all.csv", "--target", "u,calm"])).stderr).toMatch(/line 3, column "u".*0 or 1/);
    expect((await svm(["train", "all.csv", "--target", "calm,glad"])).stderr).toMatch(/no column "glad"/);
    write("short.csv", `${csv("label", (flags) => `"[${flags}]"`)}1,1,1,"[0,1]"\n`);
    expect((await svm(["train", "short.csv"])).stderr).toMatch(/line 72.*expected 3 flags/);
    write(
      "outputs.csv",
      csv("label", ([a, b, c]) => `"[${a},${b},${2 * c}]"`),
    );
    expect((await svm(["train", "outputs.csv"])).stderr).toMatch(/line 5.*flags of 0 or 1.*got 2/);
  });
});

describe("many whole numbers", () => {
  test("05-class-numbers", async () => {
    const args = trainOn("05-class-numbers", "jsonl");
    expect((await json(...args)).test.accuracy).toBe(1);
    expect((await svm(args.slice(0, 2))).stdout).toMatch(/numbers of classes.*--type svr/s);
  });

  const random = new Random(1);
  const noise = () => random.integer(1000) / 1000;
  const centres = Array.from({ length: 50 }, () => [noise(), noise(), noise()]);
  const FEATURES = {
    clusters: (value) => centres[value].map((centre) => centre + noise() / 10),
    "a line": (value) => [value + noise(), noise(), noise()],
    "a rough line": (value) => [value + 40 * noise(), noise(), noise()],
    counts: () => [noise(), noise(), noise()],
    noise: () => [noise(), noise(), noise()],
  };

  test.each([
    ["target", 0, "clusters", "SVC", "NUMBERED_CLASSES"],
    ["label", 100, "clusters", "SVC", "NUMBERED_CLASSES"],
    ["label", 1, "noise", "SVC", "NUMBERED_CLASSES"],
    ["classId", 100, "a line", "SVC", "NUMBERED_CLASSES"],
    ["label", 0, "a rough line", "SVR", "WHOLE_QUANTITY"],
    ["label", 0, "counts", "SVR", "WHOLE_QUANTITY"],
    ["score", 0, "a line", "SVR", "WHOLE_QUANTITY"],
    ["count", 0, "noise", "SVR", "WHOLE_QUANTITY"],
    ["age", 18, "a rough line", "SVR", undefined],
  ])("%s from %i, with %s, gets an %s", async (target, first, features, name, code) => {
    const isSkewed = features === "counts";
    const values = Array.from({ length: 400 }, () => (isSkewed ? Math.floor(50 * noise() ** 3) : random.integer(50)));
    const rows = values.map((value) => ({ ...FEATURES[features](value), [target]: first + value }));
    const { estimator, notes } = await trainModel({ rows }, { target, holdOut: 0 });
    expect([estimator, notes[0]?.code]).toEqual([name, code]);
  });
});
