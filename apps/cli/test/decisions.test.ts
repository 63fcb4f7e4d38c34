import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { loadModel } from "@svm/core";
import { Random } from "@svm/linalg";
import { beforeAll, describe, expect, test } from "vitest";
import { lacksBrowser, launchBrowser } from "../../../test-support/browser.js";
import { lacksSharedData, sharedPath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { cwd, svm, json, read, write } = scratchFolder();
const csv = async (...args) => {
  const { status, stdout, stderr } = await svm(["predict", ...args]);
  expect(status, stderr).toBe(0);
  return stdout
    .trimEnd()
    .split("\n")
    .map((line) => line.split(","));
};

const MARKUP = "<img src=x onerror=alert(1)></svg></title>";
const random = new Random(0);
const rows = Array.from({ length: 300 }, (_, k) => {
  const load = random.normal();
  return { id: `c${k}`, load, [MARKUP]: random.normal(), state: load + 0.5 * random.normal() > 1.3 ? "<b>fail" : "ok" };
});

beforeAll(async () => {
  write("rows.csv", [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n"));
  await json("train", "rows.csv", "--target", "state", "--probability", "-o", "model.json");
});

describe("predict", () => {
  test("--keep copies cells as the file has them, and a formula stays text", async () => {
    const cells = ["007", "NA", "=1+1", "1.50", "03/04/2024", "-2", "@SUM(A1)", "12345678901234567890"];
    write("new.csv", [`Score;load;${MARKUP};score`, ...cells.map((cell) => `${cell};1.0;0;x`)].join("\n"));
    const [header, ...lines] = await csv(
      "model.json",
      "new.csv",
      "--keep",
      "Score,LOAD",
      "--keep",
      "score",
      "--scores",
    );
    expect(header).toEqual(["Score", "load", "score (input)", "prediction", "score"]);
    expect(lines.map(([cell]) => cell)).toEqual(cells.map((cell) => (/^[=@]/.test(cell) ? `'${cell}` : cell)));
    expect(lines[0].slice(1, 3)).toEqual(["1.0", "x"]);
    expect((await svm(["predict", "model.json", "new.csv", "--keep", "name"])).stderr).toMatch(
      /--keep: there is no column "name"/,
    );
  });

  test("--scores is high for the positive class, and --rank sorts by it with each id beside its own row", async () => {
    const decisions = loadModel(read("model.json")).decisionFunction(rows);
    const expected = rows.map(({ id }, k) => [id, -decisions[k]]).sort(([, a], [, b]) => b - a);
    const lines = await csv("model.json", "rows.csv", "--keep", "id", "--scores", "--rank", "--positive", "<b>fail");
    expect(lines.slice(1).map(([id, , score]) => [id, Number(score)])).toEqual(expected);
  });

  test("--contributions add up to the score less the intercept", async () => {
    await json("train", "rows.csv", "--target", "state", "--type", "linear-svc", "-o", "linear.json");
    const [header, [, score, ...parts]] = await csv("linear.json", "rows.csv", "--scores", "--contributions");
    expect(header.slice(2)).toEqual(["contribution(load)", `contribution(${MARKUP})`]);
    expect(Number(parts[0]) + Number(parts[1]) - loadModel(read("linear.json")).intercept).toBeCloseTo(
      Number(score),
      10,
    );
  });

  test("outliers are ranked worst first, and several classes have a score each", async () => {
    write("far.csv", `id,load,${MARKUP}\nnear,0,0\nfar,9,9\nedge,2,0\n`);
    await json("train", "rows.csv", "--type", "one-class", "--nu", "0.5", "--ignore", "state", "-o", "one.json");
    expect((await csv("one.json", "far.csv", "--keep", "id", "--scores", "--rank")).map(([id]) => id)).toEqual([
      "id",
      "far",
      "edge",
      "near",
    ]);
    write("three.svm", "1 1:1\n2 2:1\n3 3:1\n");
    await json("train", "three.svm", "-o", "three.json");
    const [header, first] = await csv("three.json", "three.svm", "--scores");
    expect([header, first.slice(0, 2)]).toEqual([
      ["prediction", "score(1)", "score(2)", "score(3)"],
      ["1", "2"],
    ]);
  });
});

test("--weight counts a row as often as its weight, and names the line of a bad one", async () => {
  write("weights.csv", "x,n,y\n0.5,1,a\n0.5,5,b\n1.5,5,a\n1.5,1,b\n");
  await json("train", "weights.csv", "--weight", "n", "-o", "weights.json");
  expect((await csv("weights.json", "weights.csv")).flat()).toEqual(["prediction", "b", "b", "a", "a"]);
  write("weights.csv", "x,n,y\n0.5,1,a\n0.5,,b\n1.5,5,a\n");
  expect((await svm(["train", "weights.csv", "--weight", "n"])).stderr).toMatch(/weights.csv: line 3, column "n"/);
});

test("every score stands beside its baseline, and tune names the metric for a rare class", async () => {
  const { stdout } = await svm(["evaluate", "model.json", "rows.csv"]);
  expect(stdout.match(/^\w.*, baseline [\d.]+%?$/gm)).toHaveLength(7);
  const tune = ["tune", "rows.csv", "--target", "state", "-C", "1", "--gamma", "0.5"];
  expect((await svm(tune)).stdout).toMatch(/Chosen .*rocAuc.*weighted equally.*--metric/);
  const tuned = await svm([...tune, "--metric", "averagePrecision"]);
  expect(tuned.stdout).not.toMatch(/weighted equally/);
  expect(tuned.stdout).toMatch(/averagePrecision 0\.[5-9].*baseline 0\.1/);
});

test("--min-recall saves a threshold for the rare class, which predict, --rank and evaluate follow", async () => {
  const train = ["train", "rows.csv", "--target", "state", "--calibration", "observed", "--min-recall", "0.95"];
  const { threshold } = await json(...train, "-o", "eager.json");
  expect(threshold.positive).toBe("<b>fail");
  expect(threshold.recall).toBeGreaterThanOrEqual(0.95);
  const lines = (await csv("eager.json", "rows.csv", "--scores", "--proba", "--rank")).slice(1);
  expect(lines.map(([label]) => label)).toEqual(
    lines.map(([, score]) => (score >= threshold.threshold ? "<b>fail" : "ok")),
  );
  expect(lines[0][0]).toBe("<b>fail");
  expect((await svm(["evaluate", "eager.json", "rows.csv"])).stdout).toMatch(/Threshold +recall (9[5-9]|100)/);
  const refused = await svm([...train, "--min-precision", "0.99", "-o", "none.json"]);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/best possible.*--min-precision 0\.\d/) });
  expect(existsSync(join(cwd, "none.json"))).toBe(false);
});

describe("--report", () => {
  test("never replaces its input", async () => {
    expect((await svm(["evaluate", "model.json", "rows.csv", "--report", "rows.csv"])).stderr).toMatch(/also an input/);
    expect((await svm(["evaluate", "model.json", "absent.csv", "--report", "none.html"])).status).toBe(1);
    expect(existsSync(join(cwd, "none.html"))).toBe(false);
  });

  test.skipIf(lacksBrowser)("is one page, in which the data's text stays text", async () => {
    await json("evaluate", "model.json", "rows.csv", "--report", "classes.html");
    await json("train", "rows.csv", "--target", MARKUP, "-o", "numbers.json");
    await json("evaluate", "numbers.json", "rows.csv", "--report", "numbers.html");
    const browser = await launchBrowser();
    try {
      const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
      const requests = [];
      page.on("request", (request) => requests.push(request.url()));
      const charts = {
        "classes.html": ["Precision and recall", "ROC curve", "Reliability", "Permutation importance"],
        "numbers.html": ["By prediction", "By size", "Permutation importance"],
      };
      for (const [name, titles] of Object.entries(charts)) {
        await page.goto(pathToFileURL(join(cwd, name)).href);
        expect(await page.locator("figure:has(svg) h3").allTextContents()).toEqual(titles);
        expect(await page.locator("img, b, script").count()).toBe(0);
        expect(await page.locator("main").textContent()).toContain(MARKUP);
        expect(await page.getByLabel("Worst mistakes").locator("tbody tr").count()).toBeGreaterThan(5);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
      }
      expect(requests).toHaveLength(2);
    } finally {
      await browser.close();
    }
  });
});

/** Every fifth row is a test row. */
function splitShared(file, name) {
  const bytes = readFileSync(sharedPath(`data/${file}`));
  const [header, ...lines] = String(file.endsWith(".gz") ? gunzipSync(bytes) : bytes)
    .trimEnd()
    .split(/\r?\n/);
  write(`${name}.train.csv`, [header, ...lines.filter((_, k) => k % 5 !== 4)].join("\n"));
  write(`${name}.test.csv`, [header, ...lines.filter((_, k) => k % 5 === 4)].join("\n"));
}

describe.skipIf(lacksSharedData)("real data", () => {
  const machines = [
    "machines.train.csv",
    "--target",
    "Machine failure",
    "-C",
    "10",
    "--gamma",
    "0.1",
    "--class-weight",
    "balanced",
  ];
  beforeAll(() => splitShared("machines.csv.gz", "machines"));

  test("torque decides which machines fail", async () => {
    await json("train", ...machines, "-o", "machines.json");
    const scores = await json("evaluate", "machines.json", "machines.test.csv", "--importance");
    expect(scores.averagePrecision).toBeGreaterThan(0.7);
    expect(scores.baseline).toBe(0.9575);
    expect(scores.importance[0].column).toBe("Torque [Nm]");
  });

  test("observed probabilities match the rate of failures, and a threshold catches them", async () => {
    const { test } = await json(
      "train",
      ...machines,
      "--calibration",
      "observed",
      "--min-recall",
      "0.9",
      "--test",
      "machines.test.csv",
      "-o",
      "observed.json",
    );
    expect(test.brierScore).toBeLessThan(0.026);
    expect(test.perClass[1].recall).toBeGreaterThanOrEqual(0.85);
    const chances = (await csv("observed.json", "machines.test.csv", "--proba"))
      .slice(1)
      .map((line) => Number(line[2]));
    expect(Math.abs(chances.reduce((a, b) => a + b) / 2000 - 0.0425)).toBeLessThan(0.015);
  });

  test("90% intervals hold 90% of the houses, cheap or dear", async () => {
    splitShared("housing.csv", "housing");
    await json("train", "housing.train.csv", "--target", "median_house_value", "--intervals", "-o", "housing.json");
    const [header, ...lines] = await csv(
      "housing.json",
      "housing.test.csv",
      "--keep",
      "median_house_value",
      "--coverage",
      "0.9",
      "--rank",
    );
    expect(header).toEqual(["median_house_value", "prediction", "lower", "upper"]);
    const covered = (some) =>
      some.map((line) => line.map(Number)).filter(([price, , lower, upper]) => lower <= price && price <= upper)
        .length / some.length;
    expect(Math.abs(covered(lines) - 0.9)).toBeLessThanOrEqual(0.02);
    for (const start of [0, 1376, 2752]) expect(covered(lines.slice(start, start + 1376))).toBeGreaterThanOrEqual(0.85);
  });

  test("the S&P 500 cannot be predicted from its past", async () => {
    const tune = ["tune", sharedPath("data/sp500.csv.gz"), "--target", "close", "-C", "8", "--gamma", "0.5,8"];
    const { best, test } = await json(...tune);
    expect(Math.max(best.score, test.r2)).toBeLessThan(0);
  });
});
