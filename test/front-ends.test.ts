// The command line and the demo make the same model of the same file.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { scratchFolder } from "../apps/cli/test/run.js";
import { DEFAULT_FILE_SETTINGS, DEFAULT_MODEL_SETTINGS } from "../apps/demo/src/your-data/settings.js";
import { readNewRows } from "../apps/demo/src/your-data/worker/new-rows.js";
import { predictRows } from "../apps/demo/src/your-data/worker/predict-rows.js";
import { bytesOf, readDataset } from "../apps/demo/src/your-data/worker/read-file.js";
import { train } from "../apps/demo/src/your-data/worker/train.js";
import { parseCsv } from "../packages/data/dist/index.js";
import { fixturePath } from "../test-support/data.js";

const { svm, json, read, write } = scratchFolder();
const lines = (lineOf) => Array.from({ length: 60 }, (_, k) => `${lineOf(Math.sin(k), Math.cos(7 * k))}\n`).join("");
const withoutTimes = (model) => JSON.parse(model, (key, value) => (key === "seconds" ? undefined : value));
const predictFile = async (model, text, id) => predictRows(model, await readNewRows(model, Buffer.from(text), {}), id);
const trainOn = async (text, file = {}, settings = {}) =>
  train(
    await readDataset(Buffer.from(text), { ...DEFAULT_FILE_SETTINGS, ...file }),
    { ...DEFAULT_MODEL_SETTINGS, ...settings },
    false,
  );

const FILES = {
  "a workbook": readFileSync(fixturePath("defaults/25-workbook.xlsx")),
  "Parquet with an index of dates": readFileSync(fixturePath("defaults/30-date-index.parquet")),
  "messages with no header": lines((a, b) => `${a > 0 ? "spam\tyou win a prize" : "ham\tsee you at home"} ${b}`),
  "MEKA's labels": readFileSync(fixturePath("defaults/10-meka-labels.arff")),
  "a regression whose target comes first": `target,a,b\n${lines((a, b) => `${5e5 + 1e5 * a},${a},${900 * b}`)}`,
  "a table with no header": lines((a, b) => `${a},${b},${a > b ? "up" : "down"}`),
  "labels that are equal as numbers": `a,b,label\n${lines((a, b) => `${a},${b},${a > b ? "1.1" : "1.10"}`)}`,
  "joined labels": `a,b,label\n${lines((a, b) => `${a},${b},${[a > 0 && "up", b > 0 && "left"].filter(Boolean).join("|")}`)}`,
  "zero-based LIBSVM text": lines((a, b) => `${a > b ? 1 : -1} 0:${a} 1:${b}`),
  "a LIBSVM regression in large units": lines((a, b) => `${5000.5 + 1000 * a} 1:${a} 2:${b}`),
};

test.each(Object.keys(FILES).flatMap((name) => ["train", "tune"].map((command) => [command, name])))(
  "svm %s and the demo agree on %s",
  async (command, name) => {
    write("data", FILES[name]);
    const printed = await json(command, "data", "-o", "model.json");
    const dataset = await readDataset(Buffer.from(FILES[name]), DEFAULT_FILE_SETTINGS);
    const { model, result } = await train(dataset, DEFAULT_MODEL_SETTINGS, command === "tune");
    expect(withoutTimes(JSON.stringify(model))).toEqual(withoutTimes(read("model.json")));
    if (command === "tune") expect(result.scores).toEqual(printed.test);
  },
);

test.each([
  ["semicolons", "sum;day\n1.900;02/11/2023\n1.100;11/02/2023\n"],
  ["tabs, in another order", "DAY\tSum\n02/11/2023\t1,9e3\n11/02/2023\t1.100\n"],
  ["a spelling of its own", "sum,day\n1900.0,11/22/2023\n1100.0,02/11/2023\n"],
  ["JSON", '{"sum":"1.900","day":"02/11/2023"}\n{"sum":1100,"day":"2023-02-11"}\n'],
])("both read a later file with %s by the training file's schema", async (_, later) => {
  const rows = Array.from({ length: 96 }, (_, k) => {
    const month = 1 + (k % 12);
    return `1.${100 + 9 * k},5;${1 + (k % 28)}/${month}/2023;${month > 6 ? "late" : "early"} ${k < 48 ? "low" : "high"}\n`;
  });
  const text = `sum;day;label\n${rows.join("")}`;
  write("data", text);
  await json("train", "data", "-o", "model.json");
  expect(await svm(["predict", "model.json", "-"], later)).toMatchObject({
    stdout: "prediction\nlate high\nearly low\n",
    stderr: "",
  });
  const { lists, warnings } = await predictFile((await trainOn(text)).model, later);
  expect([lists.all.rows.map(({ cells }) => cells[1]), warnings]).toEqual([["late high", "early low"], []]);
});

test("the demo predicts sets of labels, and flags a text with no known term", async () => {
  const text = `text,label\n${lines((a, b) => (a > 0 ? `the card was lost ${b},lost|card` : `the card is new ${b},card`))}`;
  const { model, result } = await trainOn(text);
  const { lists, warnings } = await predictFile(model, "text\ncard was lost\nмир\n");
  expect([model.classes, result.scores.microF1]).toEqual([["card", "lost"], 1]);
  expect([lists.all.rows[0].cells[1], warnings]).toEqual([
    '["card","lost"]',
    [expect.stringMatching(/^line 3: .*no term/)],
  ]);
});

test("both give the same scores and doubt the same lines, and neither copies a name unasked", async () => {
  const text = `name,size,kind,label\n${lines((a, b) => `Ann ${b},${a},${b > 0 ? "p" : "q"},${a > 0.8 ? "bad" : "good"}`)}`;
  const later = "name,size,kind\nBo,0.9,p\nCy,5e9,p\n\nDi,0,new\n";
  write("data", text);
  await json("train", "data", "-o", "model.json");
  const { stdout, stderr } = await svm(["predict", "model.json", "-", "--scores"], later);
  const { csv, warnings } = await predictFile((await trainOn(text)).model, later);
  const written = parseCsv(await csv.text());
  expect(written.columns).toEqual(["row", "prediction", "score", "flags"]);
  expect(written.rows).toMatchObject(parseCsv(stdout).rows);
  const linesIn = (messages) => messages.match(/line \d+/g).sort();
  expect([linesIn(warnings.join()), linesIn(stderr)]).toEqual(new Array(2).fill(["line 3", "line 4", "line 5"]));
});

test("the demo joins the members of a gzip file, and refuses one that is cut off", async () => {
  const bytes = Buffer.concat([gzipSync("a,b\n"), gzipSync("1,2\n")]);
  expect(Buffer.from(await bytesOf(new File([bytes], "a.gz"))).toString()).toBe("a,b\n1,2\n");
  await expect(bytesOf(new File([bytes.subarray(0, 15)], "a.gz"))).rejects.toThrow(/cut off/);
});
