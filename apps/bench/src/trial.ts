// One measurement, in a process of its own. The runner gets the trial as JSON, prints "ready" once its data is in
// memory, and then prints its reply as JSON.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { instructionSet } from "@svm/native";

/** This library's back ends, and its peers. */
export type Program = Backend | "oneDAL" | "scikit-learn" | "libsvm-js";
export type Backend = "native" | "wasm" | "plain";

export const BACKENDS: readonly Backend[] = ["native", "wasm", "plain"];

export function isBackend(program: Program): program is Backend {
  return BACKENDS.includes(program as Backend);
}

export interface Problem {
  /** Holds the training and test rows as raw CSR arrays. */
  readonly folder: string;
  readonly cols: number;
  readonly estimator: "SVC" | "SVR" | "LinearSVC";
  readonly options: Readonly<Record<string, number | string>>;
}

export interface Trial extends Problem {
  readonly program: Program;
  /**
   * "first" is the first fit and prediction, "again" a second prediction, and "warm" the median of `repeats` fits after as
   * many. "one-row" predicts rows singly, "read" reads LIBSVM text, "text" fits on strings, and "product" multiplies the
   * test rows by as many training rows as `options.vectors`.
   */
  readonly task: "first" | "again" | "warm" | "one-row" | "search" | "read" | "text" | "product";
  /** Of the input, such as "dense float32", or for strings the analyzer. */
  readonly form: string;
  readonly repeats?: number;
  readonly grid?: Readonly<Record<string, readonly number[]>>;
}

/** Times are in seconds. */
export interface Reply {
  readonly fit: number;
  readonly predict: number;
  /** The median of the next few predictions, which a linear model alone makes. */
  readonly again: number;
  readonly read: number;
  /** The share of test rows that is right, or their mean squared error. */
  readonly quality: number;
  readonly peakMb: number;
  /** From @svm alone. */
  readonly objective: number;
  readonly converged: boolean;
  readonly workers: number;
  readonly vectors: number;
}

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export class Runner {
  readonly #python: string;

  constructor(python: string) {
    this.#python = python;
  }

  isInstalled(program: Program): boolean {
    if (program === "native") return instructionSet() !== null;
    const module = program === "oneDAL" ? "sklearnex" : program === "scikit-learn" ? "sklearn" : undefined;
    return module === undefined || spawnSync(this.#python, ["-c", `import ${module}`]).status === 0;
  }

  /** `undefined` if the work takes longer than `limit` seconds. */
  async run(trial: Trial, limit: number = Infinity): Promise<Reply | undefined> {
    const script = isBackend(trial.program)
      ? "runners/svm.js"
      : trial.program === "libsvm-js"
        ? "runners/libsvm-js.js"
        : undefined;
    const args = [beside(script ?? "../peers/scikit.py"), JSON.stringify(trial)];
    const child = spawn(script ? process.execPath : this.#python, args);
    let [output, errors] = ["", ""];
    let timer: NodeJS.Timeout | undefined;
    child.stdout.on("data", (text) => {
      output += text;
      if (limit < Infinity) timer ??= setTimeout(() => child.kill("SIGKILL"), 1000 * limit);
    });
    child.stderr.on("data", (text) => {
      errors += text;
    });
    const [code] = await once(child, "close");
    clearTimeout(timer);
    if (child.killed) return undefined;
    if (code !== 0) throw new Error(`${trial.program} failed:\n${errors.slice(-2000)}`);
    return JSON.parse(output.trim().split("\n").at(-1) ?? "");
  }
}
