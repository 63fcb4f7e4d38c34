import { spawnSync } from "node:child_process";
import { join } from "node:path";

/** LIBSVM's own programs: from the folder SVM_LIBSVM, or else from the PATH. */
export const runLibsvm = (name, args, cwd = undefined) =>
  spawnSync(join(process.env.SVM_LIBSVM ?? "", `svm-${name}`), args.map(String), { cwd, encoding: "utf8" });

/** Tests that need those programs are skipped without them, unless SVM_TEST_ALL demands every test. */
export const lacksLibsvm =
  !process.env.SVM_TEST_ALL && ["train", "predict", "scale"].some((name) => runLibsvm(name, []).error);

/** Runs one of the programs, which must succeed, and gives what it printed. */
export function libsvm(name, args, cwd) {
  const { error, status, stdout, stderr } = runLibsvm(name, args, cwd);
  if (status === 0) return stdout;
  throw new Error(`svm-${name} ${args.join(" ")} failed: ${error?.message ?? stdout + stderr}`);
}

/** Rows as a data file. With `isKernel` each starts with its serial number, as a precomputed kernel's must. */
export function dataText(X, y, { base = 1, isKernel = false } = {}) {
  const pairs = (row) => row.flatMap((value, k) => (value === 0 && !isKernel ? [] : [`${k + base}:${value}`]));
  return X.map((row, k) => `${[y[k], ...(isKernel ? [`0:${k + 1}`] : []), ...pairs(row)].join(" ")}\n`).join("");
}

/** What svm-predict wrote: the labels of its header if it has one, the predictions, and the probabilities. */
export function parsePredictions(text) {
  const lines = text
    .trimEnd()
    .split("\n")
    .map((line) => line.split(" "));
  const labels = text.startsWith("label") ? lines.shift().slice(1).map(Number) : undefined;
  const rows = lines.map((words) => words.map(Number));
  return { labels, predicted: rows.map((row) => row[0]), chances: rows.map((row) => row.slice(1)) };
}
