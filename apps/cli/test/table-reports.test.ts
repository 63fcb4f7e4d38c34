import { loadModel } from "@svm/core/predict";
import { expect, test } from "vitest";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { svm, json, read, write } = scratchFolder();
const report = (name) => fixturePath(`reports/${name}`);
const csvOf = (header, count, rowAt) =>
  `${[header, ...Array.from({ length: count }, (_, k) => rowAt(k))].join("\n")}\n`;

test("targets spelt -999.0 are left out of the score under --missing=-999", async () => {
  const file = report("01-missing-in-score.csv");
  const scored = (await json("train", file, "--target", "rain_mm", "--missing=-999", "--test", file, "-o", "rain.json"))
    .test;
  expect(scored.r2).toBeGreaterThan(0.98);
  expect(await json("evaluate", "rain.json", file)).toEqual(scored);
});

test("a likely marker is missing, with the flag that keeps it", async () => {
  const train = ["train", report("02-marker-unnoticed.csv"), "--target", "grade"];
  const { stdout, stderr } = await svm(train);
  expect(stdout).toMatch(/-9999 lies far.*--not-missing=-9999/s);
  expect(stderr).toMatch(/13 values of "ph"/);
  expect((await svm([...train, "--not-missing=-9999"])).stderr).not.toMatch(/VALUES_IMPUTED/);
});

test("a cell may start with a quotation, and quoting can be turned off", async () => {
  expect((await svm(["train", report("04-bare-quote.tsv"), "--target", "kind"])).stdout).toMatch(/30 rows/);
  write(
    "open.tsv",
    csvOf("y\tx\tnote", 12, (k) => `${k % 2}\t${k / 7}\t${k === 5 ? '"never closed' : "plain"}`),
  );
  expect((await svm(["train", "open.tsv"])).stdout).toMatch(/12 rows/);
  write("open.csv", read("open.tsv").replaceAll("\t", ","));
  expect(await svm(["train", "open.csv"])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/line 7.*--no-quotes/),
  });
  expect((await svm(["train", "open.csv", "--no-quotes"])).stdout).toMatch(/12 rows/);
});

test("an index with no name is left out", async () => {
  await json("train", report("08-index-column.csv"), "--target", "species", "-o", "fish.json");
  expect(loadModel(read("fish.json")).table[0]).toMatchObject({ type: "ignore", reason: "identifier" });
  expect((await json("evaluate", "fish.json", report("08-index-column.new.csv"))).accuracy).toBeGreaterThan(0.68);
});

test("dates past the training range are reported, with their column and the way out", async () => {
  const train = (file, ...flags) =>
    svm(["train", report("09-later-dates.csv"), "--target", "sales", "--test", report(file), ...flags]);
  expect((await train("09-later-dates.new.csv")).stderr).toMatch(/"day" lies well past.*2023-01-01 to.*--ignore/);
  expect((await train("09-later-dates.csv")).stderr).toBe("");
  expect(await train("09-later-dates.new.csv", "--ignore", "day")).toMatchObject({
    stderr: "",
    stdout: expect.stringMatching(/R² +0\.9[789]/),
  });
});

test("an unknown label's warning names the near one", async () => {
  const { stderr } = await svm([
    "train",
    report("10-label-spelling.csv"),
    "--test",
    report("10-label-spelling.test.csv"),
  ]);
  expect(stderr).toMatch(/"low\.".*has "low"\..*spell it alike/);
});

test("t and T are two columns", async () => {
  const file = report("17-letter-case.csv");
  const { accuracy } = (await json("train", file, "--target", "state", "--test", file, "-o", "t.json")).test;
  expect((await json("evaluate", "t.json", report("17-letter-case.new.csv"))).accuracy).toBe(accuracy);
  expect((await svm(["predict", "t.json", "-"], "t,u\n0.1,0.2\n")).stderr).toMatch(/lacks the column "T"/);
  expect((await svm(["train", file, "--target", "state", "--ignore", "T"])).stdout).toMatch(/Numbers +t\n/);
});

test.each([[["1.1", "1.10"]], [["1.1", "1.10", "1.2", "2.5"]], [["36 months", "60 months"]]])(
  "the labels %j stay as they are",
  async (labels) => {
    write(
      "labels.csv",
      csvOf("x,label", 40, (k) => `${(k % labels.length) + k / 400},${labels[k % labels.length]}`),
    );
    const { test: scored } = await json("train", "labels.csv", "--test", "labels.csv");
    expect(scored).toMatchObject({ classes: labels, accuracy: 1 });
  },
);

test("a later file is read in the training file's units and marks", async () => {
  write(
    "parts.csv",
    csvOf("Unit Price;length;y", 40, (k) =>
      `${1000 + 37 * k},5;${30 + ((7 * k) % 20)} mm;${k * 1.5}`.replace(".", ","),
    ),
  );
  await json("train", "parts.csv", "-o", "parts.json");
  const predict = (text) => svm(["predict", "parts.json", "-"], text);
  const { stdout } = await predict("Unit Price,length\n1200,39\n");
  expect(await predict("unit_price\tlength\n1.200\t39 mm\n")).toMatchObject({ stdout, stderr: "" });
  expect((await predict("Unit Price,length\n1200,4 cm\n")).stderr).toMatch(/"4 cm".*learned it in mm/);
  expect(`prediction\n${loadModel(read("parts.json")).predict([{ unit_price: "1.200", length: "39 mm" }])}\n`).toBe(
    stdout,
  );
});
