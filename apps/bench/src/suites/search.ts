import { mediansOf, type Session, trialOf } from "../session.js";
import { figure, printTable, times } from "../table.js";
import type { Program } from "../trial.js";
import { prepare, type Workload } from "../workloads.js";

const powersOfTwo = (first: number, count: number): number[] =>
  Array.from({ length: count }, (_, k) => 2 ** (first + 2 * k));

/** The 110 points of LIBSVM's grid.py. */
const GRID = { C: powersOfTwo(-5, 11), gamma: powersOfTwo(-15, 10) };

/** A five-fold grid search on all the cores, against `GridSearchCV`. */
export async function searchSuite(session: Session, workload: Workload): Promise<void> {
  const problem = { ...prepare(workload, session.scratch), options: {} };
  const programs: Program[] = [...session.backends, ...session.peers.filter((peer) => peer === "scikit-learn")];
  const scores: number[] = [];
  const seconds = await mediansOf(
    session,
    programs.map((program) => trialOf(problem, program, "search", { grid: GRID })),
    ({ fit, quality }) => {
      scores.push(quality);
      return fit;
    },
  );
  // The programs deal their folds differently.
  if (Math.max(...scores) - Math.min(...scores) > 0.01)
    session.fail(`the searches' best scores are ${scores.join(", ")}`);
  const peer = seconds[session.backends.length];
  printTable(
    `Seconds for a grid search on ${workload.name}`,
    ["", "seconds", "ratio"],
    programs.map((program, k) => [program, figure(seconds[k]), times(peer / seconds[k])]),
  );
}
