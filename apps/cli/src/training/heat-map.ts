import type { Tuning } from "@svm/core";
import { currentRun } from "../io.js";
import { print, printTable, rounded, weighted } from "../terminal/print.js";

/** From the worst scores to the best: dark blue to yellow, or shades where there is no colour. */
const COLOURS = [17, 24, 30, 72, 149, 226];
const SHADES = [" ", "·", "░", "▒", "▓", "█"];

function valueText(value: unknown): string {
  return typeof value === "number" && Number.isFinite(value)
    ? rounded(value, value < 1 ? 3 : 7)
    : typeof value === "object"
      ? JSON.stringify(value)
      : String(value);
}

/** A linear estimator has no kernel among its options. */
export function kernelName(kernel: unknown = "linear"): string {
  const { type, kernels, weights } = Object(kernel);
  const term = (part: unknown, k: number): string => weighted(kernelName(part), weights?.[k]);
  return type === "sum" ? kernels.map(term).join(" + ") : valueText(kernel);
}

export function pointText(point: Readonly<Record<string, unknown>>): string {
  return (
    Object.entries(point)
      .map(([name, value]) => `${name} ${name === "kernel" ? kernelName(value) : valueText(value)}`)
      .join(", ") || "the given options"
  );
}

/** The grid's first option down and its last across, with any others at their best. */
export function printHeatMap({ grid, best, results, metric }: Tuning): void {
  const names = Object.keys(grid).filter((name) => grid[name].length > 1);
  if (names.length === 0) return;
  const down = names[0];
  const across = names.length > 1 ? names.at(-1) : undefined;
  const others = names.slice(1, -1);
  const shown = results.filter(({ options }) => others.every((name) => options[name] === best.options[name]));
  const columns = across ? Array.from(grid[across]) : [metric];
  const cells = Array.from(grid[down], (row) =>
    columns.map((column) =>
      shown.find(({ options }) => options[down] === row && (!across || options[across] === column)),
    ),
  );
  // By rank, since a few very bad points would otherwise leave all the good ones one colour.
  const gaps = shown.flatMap(({ score }) => (score === null ? [] : [Math.abs(score - best.score)]));
  const levelOf = (score: number): number =>
    Math.ceil((SHADES.length * gaps.filter((gap) => gap >= Math.abs(score - best.score)).length) / gaps.length) - 1;
  const hasColour = currentRun().io.stdout.hasColors?.(256);
  const rows = cells.map((row, r) => [
    valueText(grid[down][r]),
    ...row.map((cell) => {
      if (!cell || cell.score === null) return "failed ";
      const figure = Math.abs(cell.score) < 10 ? cell.score.toFixed(3) : rounded(cell.score);
      return `${hasColour ? "" : SHADES[levelOf(cell.score)]}${figure}${cell === best ? "*" : cell.converged ? " " : "?"}`;
    }),
  ]);
  const paint = (text: string, r: number, c: number): string => {
    const score = cells[r - 1]?.[c - 1]?.score;
    if (!hasColour || typeof score !== "number") return text;
    const level = levelOf(score);
    return `\x1b[38;5;${level < 3 ? 231 : 16};48;5;${COLOURS[level]}m${text}\x1b[0m`;
  };
  const held =
    others.length > 0 ? `, at ${pointText(Object.fromEntries(others.map((name) => [name, best.options[name]])))}` : "";
  const key = shown.some((cell) => cell.score !== null && !cell.converged) ? "* best, ? not converged" : "* best";
  const header = [across ? `${down} \\ ${across}` : down, ...columns.map((column) => `${valueText(column)} `)];
  printTable(`Cross-validated ${metric}${held} (${key})`, [header, ...rows], { paint });
  print("\n");
}
