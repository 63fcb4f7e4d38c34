import type { Measured } from "./session.js";
import { figure } from "./table.js";
import { isBackend, type Program } from "./trial.js";

const COLOURS: Readonly<Record<Program, string>> = {
  native: "#0072b2",
  wasm: "#56b4e9",
  plain: "#cc79a7",
  oneDAL: "#e69f00",
  "scikit-learn": "#009e73",
  "libsvm-js": "#999999",
};
const [WIDTH, LEFT, BAR, GAP, TOP] = [720, 110, 15, 14, 44];

/** A bar for each fit. Each workload has its own scale, from 0 to its slowest program. */
export function fitChart(results: ReadonlyMap<string, ReadonlyMap<Program, Measured>>): string {
  const parts: string[] = [];
  let y = TOP;
  for (const [name, programs] of results) {
    const shown = [...programs].filter(([program]) => program !== "libsvm-js");
    const slowest = Math.max(...shown.map(([, { fit }]) => fit));
    parts.push(`<text x="8" y="${y + 12}" font-weight="bold">${name}</text>`);
    for (const [program, { fit }] of shown) {
      const length = Math.round((fit / slowest) * (WIDTH - LEFT - 150));
      parts.push(`<rect x="${LEFT}" y="${y}" width="${length}" height="${BAR - 2}" fill="${COLOURS[program]}"/>`);
      parts.push(
        `<text x="${LEFT + length + 6}" y="${y + 11}">${figure(fit)} s, ${isBackend(program) ? `@svm ${program}` : program}</text>`,
      );
      y += BAR;
    }
    y += GAP;
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y}" font-family="sans-serif" font-size="12" role="img">`,
    '<title>Seconds to fit</title><rect width="100%" height="100%" fill="white"/>',
    '<text x="8" y="22" font-size="15">Seconds to fit. Each workload has its own scale.</text>',
    ...parts,
    "</svg>\n",
  ].join("\n");
}
