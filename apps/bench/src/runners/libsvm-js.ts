import { createRequire } from "node:module";
import { readPart } from "../arrays.js";
import { qualityOf, timed } from "../statistics.js";
import type { Trial } from "../trial.js";

interface Machine {
  train(rows: number[][], y: number[]): void;
  predict(rows: number[][]): number[];
  predictOne(row: number[]): number;
}

interface Library {
  new (options: object): Machine;
  readonly SVM_TYPES: Readonly<Record<string, string>>;
}

// Its loader takes an engine with fetch for a browser.
Reflect.deleteProperty(globalThis, "fetch");
const SVM: Library = await createRequire(import.meta.url)("libsvm-js/wasm");
const trial: Trial = JSON.parse(process.argv[2]);
const [train, test] = [readPart(trial, "train"), readPart(trial, "test")];
const [rows, testRows] = [train.X.toRows(), test.X.toRows()];
console.log("ready");

const { C: cost, ...options } = trial.options;
const machine = new SVM({
  ...options,
  cost,
  type: SVM.SVM_TYPES[trial.estimator === "SVR" ? "EPSILON_SVR" : "C_SVC"],
  quiet: true,
});
const [, fit] = timed(() => machine.train(rows, Array.from(train.y)));
const isSingly = trial.task === "one-row";
const [predicted, seconds] = timed(() =>
  isSingly ? testRows.slice(0, trial.repeats).map((row) => machine.predictOne(row)) : machine.predict(testRows),
);
const quality = qualityOf(trial.estimator, predicted, test.y);
const predict = isSingly ? seconds / predicted.length : seconds;
console.log(JSON.stringify({ fit, predict, quality, peakMb: process.resourceUsage().maxRSS / 1024 }));
