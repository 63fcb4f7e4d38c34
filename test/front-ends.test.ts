// The command line and the demo make the same model of the same file.
import { expect, test } from "vitest";
import { scratchFolder } from "../apps/cli/test/run.js";
import { DEFAULT_FILE_SETTINGS, DEFAULT_MODEL_SETTINGS } from "../apps/demo/src/your-data/settings.js";
import { readDataset } from "../apps/demo/src/your-data/worker/read-file.js";
import { train } from "../apps/demo/src/your-data/worker/train.js";

const { json, read, write } = scratchFolder();
const lines = (lineOf) => Array.from({ length: 60 }, (_, k) => `${lineOf(Math.sin(k), Math.cos(7 * k))}\n`).join("");
const withoutTimes = (model) => JSON.parse(model, (key, value) => (key === "seconds" ? undefined : value));

const FILES = {
  "a regression whose target comes first": `target,a,b\n${lines((a, b) => `${5e5 + 1e5 * a},${a},${900 * b}`)}`,
  "a table with no header": lines((a, b) => `${a},${b},${a > b ? "up" : "down"}`),
  "labels that are equal as numbers": `a,b,label\n${lines((a, b) => `${a},${b},${a > b ? "1.1" : "1.10"}`)}`,
  "zero-based LIBSVM text": lines((a, b) => `${a > b ? 1 : -1} 0:${a} 1:${b}`),
  "a LIBSVM regression in large units": lines((a, b) => `${5000.5 + 1000 * a} 1:${a} 2:${b}`),
};

test.each(Object.keys(FILES).flatMap((name) => ["train", "tune"].map((command) => [command, name])))(
  "svm %s and the demo agree on %s",
  async (command, name) => {
    write("data", FILES[name]);
    const printed = json(command, "data", "-o", "model.json");
    const dataset = readDataset(Buffer.from(FILES[name]), DEFAULT_FILE_SETTINGS);
    const { model, result } = await train(dataset, DEFAULT_MODEL_SETTINGS, command === "tune");
    expect(withoutTimes(JSON.stringify(model))).toEqual(withoutTimes(read("model.json")));
    if (command === "tune") expect(result.scores).toEqual(printed.test);
  },
);
