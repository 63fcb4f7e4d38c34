import type { Report } from "@svm/core";

/** What to say beside a download. Only these solvers' models keep their support vectors. */
export function trainingRowsNote({ solver }: Report): string | undefined {
  return /smo|active-set/.test(solver)
    ? "The model's support vectors are training rows, so its file holds part of your data. The command svm reduce replaces them by new points, and a linear estimator keeps only weights."
    : undefined;
}
