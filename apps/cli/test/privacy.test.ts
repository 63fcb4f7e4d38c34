import { beforeAll, expect, test } from "vitest";
import { scratchFolder } from "./run.js";

const { svm, json, read, write } = scratchFolder();
const lines = Array.from({ length: 150 }, (_, k) => {
  const load = Math.sin(k);
  const size = 5 * load + Math.exp(2 * load) * Math.cos(7.7 * k);
  return [
    `secret${k}@example.org`,
    `Secret ${k % 9}`,
    `secret team ${k % 10}`,
    load,
    size,
    Math.cos(3 * k) > load ? "a" : "b",
  ];
});
const TRAIN = ["rows.csv", "--target", "state", "--ignore", "diagnosis,team"];

beforeAll(async () => {
  write("rows.csv", ["email,diagnosis,team,load,size,state", ...lines].join("\n"));
  await json("train", ...TRAIN, "-o", "m.json");
});

const mistakesHeader = () =>
  [
    ...read("r.html")
      .split('aria-label="Worst mistakes"')[1]
      .matchAll(/"col">([^<]*)/g),
  ].map(([, name]) => name);

test("a report shows a mistake's line and the model's columns, and others only with --keep", async () => {
  write(
    "respelt.csv",
    read("rows.csv").replace("load", "LOAD").replaceAll(/^/gm, "secret extra,").replace("secret ", ""),
  );
  await json("evaluate", "m.json", "respelt.csv", "--report", "r.html");
  expect(mistakesHeader()).toEqual(["line", "true", "predicted", "decision against it", "LOAD", "size"]);
  expect(read("r.html")).not.toMatch(/secret/i);
  await json("evaluate", "m.json", "respelt.csv", "--report", "r.html", "--keep", "Email,size");
  expect(mistakesHeader().slice(4)).toEqual(["email", "size", "LOAD"]);
  expect(read("r.html")).toContain("@example.org");
  expect(await svm(["evaluate", "m.json", "rows.csv", "--keep", "email"])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--report/),
  });
});

test("a model of bare numbers shows no column that --ignore left out", async () => {
  write("bare.svm", lines.map((line) => `${line[4]} 1:${line[3]}\n`).join(""));
  await json("train", "bare.svm", "-o", "bare.json");
  await json("evaluate", "bare.json", "rows.csv", "--target", "size", "--ignore", "1,2,3,6", "--report", "r.html");
  expect(mistakesHeader().slice(4)).toEqual(["load"]);
});

test.each([
  "tune rows.csv --target state --ignore diagnosis --group team -C 1 --gamma 1 --json -o out",
  "plot m.json rows.csv -o out",
  "reduce m.json rows.csv --vectors 4 --iterations 5 --json -o out",
  "convert m.json --to onnx -o out",
  "evaluate m.json rows.csv --importance --json --report out",
])("%s writes no cell of a column that was left out", async (line) => {
  const { status, stdout, stderr } = await svm(line.split(" "));
  expect(status, stderr).toBe(0);
  expect(stdout + read("out")).not.toMatch(/secret/i);
});

test.each([
  ["train rows.csv --target state -o out", true],
  ["train rows.csv --target state --kernel linear --json -o out", true],
  ["train rows.csv --target size --ignore 1,2,3,6 --type linear-svr --intervals -o out", true],
  ["convert m.json --to onnx -o out", true],
  ["reduce m.json rows.csv --vectors 1000 -o out", true],
  ["libsvm train - out", true],
  ["train rows.csv --target state", false],
  ["train rows.csv --target size --ignore 1,2,3,6 --type linear-svr -o out", false],
  ["reduce m.json rows.csv --vectors 4 --iterations 5 -o out", false],
  ["train - --kernel precomputed -o out", false],
])("%s says that it saved training rows: %s", async (line, isSaid) => {
  const { status, stdout, stderr } = await svm(line.split(" "), "1 1:1 2:0\n-1 1:0 2:1\n");
  expect([status, /support vectors.* are training rows/.test(stdout + stderr)], stderr).toEqual([0, isSaid]);
});
