import { parseCsv } from "@svm/data";
import { beforeAll, expect, test } from "vitest";
import { scratchFolder } from "./run.js";

const { svm, json, read, write } = scratchFolder();
const HEADER = "id;amount;plan;note;left";
const lines = Array.from({ length: 120 }, (_, k) => {
  const isGoing = k % 3 === 0;
  return `c${k};${10 + ((k * 7) % 50)},5;${["basic", "plus"][k % 2]};please ${isGoing ? "cancel" : "renew"} my line ${k % 7};${isGoing ? "yes" : "no"}`;
});
const ZEBULON = [1, 2].map((k) => `z${k};777,25;platinum;please cancel my xylophone;yes`);
const csv = (rows) => `${[HEADER, ...rows].join("\n")}\n`;
let trained: { sure: object };

beforeAll(async () => {
  write("all.csv", csv([...lines, ...ZEBULON]));
  trained = await json(
    "train",
    "all.csv",
    "--target",
    "left",
    "--text",
    "note",
    "--min-accuracy",
    "0.9",
    "-C",
    "3",
    "-o",
    "m.json",
  );
});

test("predict says which rows are sure, why, and what it cannot judge", async () => {
  write("new.csv", csv([lines[0], "x;5000000000;plus;please renew my line 1;", "y;12;gold;мир;"]));
  const { stdout, stderr } = await svm(["predict", "m.json", "new.csv", "--contributions"]);
  const { columns, rows } = parseCsv(stdout);
  expect(columns).toEqual([
    "prediction",
    "sure",
    "contribution(amount)",
    "contribution(plan)",
    "contribution(note)",
    "words(note)",
  ]);
  expect(rows.map(({ sure }) => String(sure))).toEqual(["true", "false", "false"]);
  expect(rows[0]["words(note)"]).toMatch(/^\{"cancel":\d/);
  expect(stderr.trim().split("\n")).toEqual([
    expect.stringMatching(/"amount" lies well past.*on line 3.*\[OUTSIDE_TRAINING_RANGE]/),
    expect.stringMatching(/"plan" has a value.*"gold" on line 4.*\[UNSEEN_CATEGORY]/),
    expect.stringMatching(/"note" has no term.*on line 4.*\[NO_KNOWN_TERMS]/),
  ]);
  expect(trained.sure).toMatchObject({ minAccuracy: 0.9, accuracy: 1 });
  expect((await svm(["evaluate", "m.json", "all.csv"])).stdout).toMatch(
    /Sure +[\d.]+% of the rows, of which 100.00% are right/,
  );
});

test("refit takes no flags again, may replace its model, and forgets", async () => {
  write("fewer.csv", csv(lines));
  write("next.json", read("m.json"));
  expect(read("next.json")).toMatch(/777.25.*platinum.*xylophone/);
  await json("refit", "next.json", "fewer.csv", "-o", "next.json");
  expect(read("next.json")).not.toMatch(/777\.25|platinum|xylo/);
  await json(
    "train",
    "fewer.csv",
    "--target",
    "left",
    "--text",
    "note",
    "--min-accuracy",
    "0.9",
    "-C",
    "3",
    "-o",
    "fresh.json",
  );
  const [next, fresh] = await Promise.all(
    ["next.json", "fresh.json"].map((name) => svm(["predict", name, "all.csv", "--scores"])),
  );
  expect(next).toEqual(fresh);
  expect((await json("inspect", "next.json")).settings).toMatchObject({
    options: { C: 3 },
    training: { minAccuracy: 0.9 },
  });
});

test("refit names a missing column, and takes an option that an imported model lacks", async () => {
  write("less.csv", csv(lines).replace("plan", "tariff"));
  expect(await svm(["refit", "m.json", "less.csv", "-o", "x.json"])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/lacks the column "plan"/),
  });
  write("d.svm", "1 1:1\n1 1:2\n-1 1:-1\n-1 1:-2\n");
  await svm(["libsvm", "train", "d.svm", "d.model"]);
  expect((await svm(["refit", "d.model", "d.svm", "-o", "x.json"])).stderr).toMatch(/does not record C.*\(-C\)/);
  expect((await json("refit", "d.model", "d.svm", "-C", "2", "-o", "x.json")).report.converged).toBe(true);
});
