import type { Tuning } from "@svm/core";
import { print, printTable, rounded } from "../terminal/print.js";
import { kernelName, pointText } from "./heat-map.js";

/** The best point of each kernel that was tried, the best first. */
export function printKernels({ best, results, metric, dropped = [] }: Tuning): void {
  const scored = results.filter((result) => result.score !== null);
  const ranked = [best, ...scored.toSorted((a, b) => Math.abs(a.score - best.score) - Math.abs(b.score - best.score))];
  const rows = [...new Set(ranked.map(({ options }) => options.kernel))].map((kernel) => {
    const { options, score } = ranked.find((result) => result.options.kernel === kernel) ?? best;
    const { kernel: _, ...others } = options;
    return [kernelName(kernel), pointText(others), rounded(score)];
  });
  const others = [...new Set(dropped.map(({ kernel }) => kernelName(kernel)))]
    .filter((name) => !rows.some(([listed]) => listed === name))
    .map((name) => [name, "dropped after one fold", ""]);
  printTable(`Cross-validated ${metric}, at each kernel's best`, [...rows, ...others], { leftColumns: 2 });
  print("\n");
}
