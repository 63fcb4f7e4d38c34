import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { gridSearch, MinMaxScaler, SVC } from "@svm/core";
import { loadModel } from "@svm/core/predict";
import { parseLibsvm } from "@svm/data";
import { Random } from "@svm/linalg";
import { beforeAll, describe, expect, test } from "vitest";
import { fixturePath, lacksSharedData, sharedPath } from "../../../test-support/data.js";
import { CLI, scratchFolder } from "./run.js";

const { cwd, svm, json, read, write } = scratchFolder();
const csvOf = (rows, separator = ",") => `${rows.map((row) => row.join(separator)).join("\n")}\n`;
const HEADER = ["Farm", "weight", "length", "soil", "crop"];
const random = new Random(1);
const ROWS = Array.from({ length: 120 }, (_, k) => {
  const [weight, length] = [random.normal(), random.normal()];
  return [
    `farm ${k % 8}`,
    (50 + 9 * weight).toFixed(1),
    (3 + length).toFixed(2),
    ["clay", "sand"][k % 2],
    weight + length > 0 ? "oat" : "rye",
  ];
});
const TRAIN = ["train", "crops.csv", "--target", "crop"];
const predictions = (text, ...flags) => svm(["predict", "crops.json", "-", ...flags], text);

beforeAll(async () => {
  write("crops.csv", csvOf([HEADER, ...ROWS]));
  await json(...TRAIN, "-o", "crops.json");
});

describe("CSV", () => {
  test("train says what it made of the file", async () => {
    const { stdout } = await svm([...TRAIN, "--ignore", "farm"]);
    expect(stdout).toMatch(
      /classification of "crop".*Numbers +weight, length.*Categories +soil \(2\).*Left out +Farm/s,
    );
    expect((await svm(["train", "crops.csv", "--target", "WEIGHT", "--json"])).stderr).toMatch(
      /regression of "weight"/,
    );
  });

  test("a file saved another way gives the same model", async () => {
    const european = ROWS.map((row) => row.map((cell) => ` ${cell.replace(".", ",")}`));
    write(
      "saved.csv",
      Buffer.from(`\uFEFFHarvest\r\n\r\n${csvOf([HEADER, ...european], ";").replaceAll("\n", "\r\n")}`, "utf16le"),
    );
    write("bare.tsv", csvOf(ROWS, "\t"));
    const objectiveOf = async (...args) => (await json("train", ...args)).report.dualObjective;
    expect([await objectiveOf("saved.csv", "--target", "crop"), await objectiveOf("bare.tsv")]).toEqual(
      Array(2).fill(await objectiveOf(...TRAIN.slice(1))),
    );
  });

  test("predict finds columns by name, or by place without a header", async () => {
    const { stdout } = await predictions(csvOf([HEADER, ...ROWS]));
    expect(stdout.split("\n").filter((label, k) => label === ROWS[k - 1]?.[4]).length).toBeGreaterThan(110);
    const shuffled = [HEADER.map((name) => name.toUpperCase()), ...ROWS].map(([a, b, c, d]) => [d, c, "more", b, a]);
    for (const rows of [shuffled, ROWS, ROWS.map((row) => row.slice(0, 4))])
      expect(await predictions(csvOf(rows))).toMatchObject({ stderr: expect.stringMatching(/^(note.*\n)?$/), stdout });
    const lacking = await predictions(csvOf([HEADER, ...ROWS].map((row) => row.slice(2))));
    expect(lacking).toMatchObject({ status: 1, stdout: "", stderr: expect.stringMatching(/lacks the column "Farm"/) });
  });

  test("a stray word, a missing target and an unseen category are each reported", async () => {
    write("rough.csv", csvOf([HEADER, ROWS[0].with(1, "heavy"), ROWS[1].with(4, ""), ...ROWS.slice(2)]));
    const { stdout, stderr } = await svm(["train", "rough.csv", "--target", "crop"]);
    expect(stdout).toMatch(/Numbers +weight/);
    expect(stderr).toMatch(/line 2.*"heavy".*STRAY_VALUE.*1 row with no target/is);
    expect(await predictions(csvOf([HEADER, ROWS[0].with(3, "peat")]))).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/"peat" on line 2/),
    });
    expect((await json("evaluate", "crops.json", "rough.csv")).rows).toBe(119);
  });

  test("a later file is read as the training file was", async () => {
    const days = Array.from({ length: 60 }, (_, k) => [
      `${1 + (k % 28)}/${1 + (k % 12)}/2023`,
      `${k}.000,5`,
      k % 12 < 6 ? "NA" : k % 12 < 11 ? "EU" : "unknown",
    ]);
    write("days.csv", csvOf([["day", "sum", "region"], ...days], ";"));
    await json(
      "train",
      "days.csv",
      "--target",
      "region",
      "--not-missing",
      "NA",
      "--missing",
      "Unknown",
      "-o",
      "days.json",
    );
    expect(await json("evaluate", "days.json", "days.csv")).toMatchObject({ rows: 55, classes: ["EU", "NA"] });
    expect(await svm(["predict", "days.json", "-"], 'day\tsum\n02/11/2023\t"30,000"\n')).toMatchObject({
      stdout: "prediction\nEU\n",
      stderr: "",
    });
  });

  test("predict says when its rows don't line up with the file's", async () => {
    expect((await predictions(csvOf([HEADER, ROWS[0], ["", "", "", "", ""], ROWS[1]]))).stderr).toMatch(
      /line 3.*SKIPPED_LINES/,
    );
  });

  test.each([
    [[], 2, /--target.*"crop"/],
    [["--target", "yield"], 2, /no column "yield".*"weight"/],
    [["--target", "crop", "--ignore", "crop"], 2, /is the target/],
    [["--target", "crop", "--type", "svr"], 1, /line 2.*"(oat|rye)"/],
    [["--target", "length", "--type", "svc"], 1, /--type svr/],
    [["--target", "crop", "--fill", "weight=lots"], 2, /"weight"/],
  ])("train refuses %j", async (flags, status, message) => {
    expect(await svm(["train", "crops.csv", ...flags])).toMatchObject({
      status,
      stderr: expect.stringMatching(message),
    });
  });

  test("evaluate shows the confusion matrix, or a regression's errors", async () => {
    const { confusion, perClass, accuracy } = await json("evaluate", "crops.json", "crops.csv");
    expect(confusion.map(([a, b]) => a + b)).toEqual(
      ["oat", "rye"].map((crop) => ROWS.filter((row) => row[4] === crop).length),
    );
    expect([accuracy, perClass[0].recall]).toEqual([
      (confusion[0][0] + confusion[1][1]) / 120,
      confusion[0][0] / perClass[0].support,
    ]);
    expect((await svm(["evaluate", "crops.json", "crops.csv"])).stdout).toMatch(/Confusion matrix.*precision +recall/s);
    await json("train", "crops.csv", "--target", "weight", "-o", "weight.json");
    expect((await svm(["evaluate", "weight.json", "crops.csv"])).stdout).toMatch(/RMSE.*R².*Largest error/s);
  });

  test("users' text stays text", async () => {
    const labels = { oat: "=cmd()|<script>&", rye: "\x1b[2J\u202eb" };
    write(
      "odd.csv",
      csvOf([HEADER.with(1, "</text><a>").with(4, "</title><a>"), ...ROWS.map((row) => row.with(4, labels[row[4]]))]),
    );
    const shown = [
      ["train", "odd.csv", "--target", "5", "--ignore", "Farm,soil", "-o", "odd.json"],
      ["evaluate", "odd.json", "odd.csv"],
      ["inspect", "odd.json"],
    ];
    for (const args of shown) expect((await svm(args)).stdout).toContain("\\x1b[2J\\u202eb");
    expect((await svm(["predict", "odd.json", "odd.csv"])).stdout).toContain("\n'=cmd()");
    await svm(["plot", "odd.json", "odd.csv", "-o", "odd.svg"]);
    expect(read("odd.svg")).toContain("&lt;/text&gt;");
    expect(["<script", "<a>", "\x1b"].filter((text) => read("odd.svg").includes(text))).toEqual([]);
  });
});

describe("tune", () => {
  test("prints a heat map, and scores rows that the search did not see", async () => {
    const { stdout } = await svm(["tune", "crops.csv", "--target", "crop", "-C", "0.1,10", "--gamma", "0.01,0.1,1"]);
    expect(stdout).toMatch(/C \\ gamma +0.01 +0.1 +1\n 0.1 .*\n 10 /);
    expect(stdout).toMatch(/on 96 rows.*Held-out accuracy +[\d.]+% \(\d+\/24\)/s);
  });

  test("on labels that are noise, the held-out score is no better than chance", async () => {
    write(
      "noise.csv",
      csvOf([
        ["a", "b", "y"],
        ...Array.from({ length: 500 }, () => [random.normal(), random.normal(), random.integer(2)]),
      ]),
    );
    // A model that had seen these rows would get them all right.
    expect((await json("tune", "noise.csv", "-C", "1000", "--gamma", "1000,2000")).test.accuracy).toBeLessThan(0.65);
  });

  test.each([
    [
      ["--type", "nu-svc", "--group", "farm", "--folds", "3"],
      ["nu", "gamma"],
    ],
    [["--type", "linear-svc", "--metric", "rocAuc"], ["C"]],
    [
      ["--grid", "kernel=rbf,linear", "-C", "2", "--search-rows", "50"],
      ["kernel", "gamma"],
    ],
  ])("searches with %j", async (flags, names) => {
    const { best, test: held } = await json("tune", "crops.csv", "--target", "crop", ...flags);
    expect([Object.keys(best.options), held.accuracy > 0.8]).toEqual([names, true]);
  });

  test("Ctrl-C ends it, and leaves the old model as it was", async () => {
    write(
      "hard.csv",
      csvOf([
        ["a", "b", "y"],
        ...Array.from({ length: 4000 }, () => [random.normal(), random.normal(), random.integer(2)]),
      ]),
    );
    write("old.json", "old");
    const before = readdirSync(cwd);
    const child = spawn(
      process.execPath,
      [CLI, "tune", "hard.csv", "--solver", "smo", "-C", "1e6,1e7", "-o", "old.json"],
      { cwd },
    );
    await once(child.stderr, "data");
    setTimeout(() => child.kill("SIGINT"), 500);
    const [code, signal] = await once(child, "exit");
    expect([130, "SIGINT"]).toContain(code ?? signal);
    expect([read("old.json"), readdirSync(cwd)]).toEqual(["old", before]);
  });
});

describe("plot and inspect", () => {
  const pathsOf = (role) =>
    [...read("p.svg").matchAll(new RegExp(`class="${role}"[^>]*><path d="([^"]*)"`, "g"))].map(([, d]) => d);

  test("the boundary lies midway between the support vectors, and the margins pass through them", async () => {
    write("four.csv", "u,v,y\n0.5,0.5,a\n1.5,2.5,a\n3.5,2.5,b\n4.5,4.5,b\n3.6,0.5,b\n1.4,4.5,a\n");
    await json("train", "four.csv", "--kernel", "linear", "-C", "inf", "-o", "four.json");
    expect((await svm(["plot", "four.json", "four.csv", "-o", "p.svg"])).status).toBe(0);
    const rings = [
      ...read("p.svg")
        .split("support-vectors")[1]
        .split("</g>")[0]
        .matchAll(/cx="([\d.]+)"/g),
    ].map(([, x]) => Number(x));
    const crossings = (role) =>
      pathsOf(role).map(
        (d) =>
          d
            .split(/[MLZ]/)
            .map((point) => point.split(",").map(Number))
            .find(([x, y]) => x > 90 && x < 750 && y > 60 && y < 550)[0],
      );
    expect([rings.length, crossings("boundary").length]).toEqual([2, 2]);
    for (const x of crossings("boundary")) expect(Math.abs(x - (rings[0] + rings[1]) / 2)).toBeLessThan(1);
    expect(crossings("margin").map((x, k) => Math.abs(x - rings[k]) < 1)).toEqual([true, true]);
  });

  test.each([
    [["--target", "Farm"], /projection/],
    [["--target", "crop", "--type", "linear-svc"], /exact/],
    [["--target", "Farm", "--type", "sgd"], /projection/],
    [["--target", "crop", "--type", "one-class"], /outlier/],
    [["--target", "weight"], /projection/],
    [["--target", "weight", "--ignore", "1,4,5"], /tube/],
    [["--target", "crop", "--ignore", "1,3,4"], /weight/],
  ])("each takes a model from %j", async (flags, words) => {
    await json("train", "crops.csv", ...flags, "-o", "p.json");
    expect((await svm(["plot", "p.json", "crops.csv", "-o", "p.svg"])).status).toBe(0);
    expect(read("p.svg")).toMatch(words);
    expect(read("p.svg")).not.toMatch(/NaN|Infinity|undefined/);
    expect((await svm(["inspect", "p.json"])).stdout).toMatch(/120 rows.*weight/s);
  });

  test("inspect reads LIBSVM's models", async () => {
    expect(await json("inspect", fixturePath("files/precomputed.model"))).toMatchObject({
      trainingRows: null,
      supportVectors: 3,
    });
  });
});

test.each(["train", "tune", "predict", "evaluate", "inspect", "plot", "convert", "libsvm"])(
  "svm %s --help has an example",
  async (command) => {
    expect((await svm([command, "--help"])).stdout).toMatch(new RegExp(`Examples?:\\n +svm ${command} `));
  },
);

describe.skipIf(lacksSharedData)("public data", () => {
  const data = (name) => sharedPath(`data/${name}`);

  test("penguins", async () => {
    expect(
      (await json("tune", data("penguins.csv"), "--target", "species", "-o", "m.json")).test.accuracy,
    ).toBeGreaterThanOrEqual(0.97);
    const bird = {
      island: "Dream",
      bill_length_mm: 39.1,
      bill_depth_mm: 18.7,
      flipper_length_mm: 181,
      body_mass_g: 3750,
      sex: null,
      year: 2007,
    };
    expect(loadModel(read("m.json")).predict([bird])).toEqual(["Adelie"]);
  });

  test("penguins as recorded", async () => {
    expect(
      (await json("tune", data("penguins_raw.csv"), "--target", "Species", "-o", "raw.json")).test.accuracy,
    ).toBeGreaterThanOrEqual(0.97);
    const [names, cells] = readFileSync(data("penguins_raw.csv"), "utf8")
      .replaceAll("Adult, ", "")
      .split("\n", 2)
      .map((line) => line.split(","));
    expect(loadModel(read("raw.json")).predict([Object.fromEntries(names.map((name, k) => [name, cells[k]]))])).toEqual(
      [cells[2]],
    );
  });

  test("housing", async () => {
    const [header, ...lines] = readFileSync(data("housing.csv"), "utf8").trimEnd().split("\n");
    for (const [name, isHeld] of [
      ["h1.csv", false],
      ["h2.csv", true],
    ])
      write(name, [header, ...lines.filter((_, k) => (k % 5 === 0) === isHeld)].join("\n"));
    expect(
      (await json("train", "h1.csv", "--target", "median_house_value", "--test", "h2.csv", "-o", "h.json")).test.r2,
    ).toBeGreaterThanOrEqual(0.72);
    const { median_house_value: value, ...block } = Object.fromEntries(
      header.split(",").map((name, k) => [name, lines[0].split(",")[k]]),
    );
    expect(Math.abs(loadModel(read("h.json")).predict([block])[0] / value - 1)).toBeLessThan(0.25);
  });

  test("the guide's grid on svmguide1", async () => {
    const { X, y } = parseLibsvm(gunzipSync(readFileSync(data("svmguide1.train.gz"))));
    const powers = (first, count) => Array.from({ length: count }, (_, k) => 2 ** (first + 2 * k));
    const { best, results } = await gridSearch(
      new SVC(),
      { C: powers(-5, 11), gamma: powers(-15, 10) },
      new MinMaxScaler().fit(X).transform(X),
      y,
    );
    expect(best.score).toBeGreaterThanOrEqual(0.968);
    expect(results.filter(({ converged }) => converged)).toHaveLength(110);
  });
});
