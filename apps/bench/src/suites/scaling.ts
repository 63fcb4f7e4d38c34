import { availableParallelism } from "node:os";
import { mediansOf, race, type Session, trialOf } from "../session.js";
import { figure, printTable, times } from "../table.js";
import type { Program } from "../trial.js";
import { generated, prepare, type Workload, wholeFashion } from "../workloads.js";

export async function threadsSuite(session: Session): Promise<void> {
  const counts = [1, availableParallelism()];
  const rows: string[][] = [];
  for (const workload of session.workloads) {
    const problem = prepare(workload, session.scratch);
    const trials = counts.map((threads) =>
      trialOf(problem, session.backends[0], "first", { options: { ...problem.options, threads } }),
    );
    const [one, all] = await mediansOf(session, trials, ({ fit }) => fit);
    rows.push([workload.name, figure(one), figure(all), times(one / all)]);
  }
  printTable("Seconds to fit, by threads", ["", ...counts.map(String), "ratio"], rows);
}

/** Ten times the rows of a generated set, and all of Fashion-MNIST if its folder is given. */
export async function sizeSuite(session: Session, rows: number, fashion: string | undefined): Promise<void> {
  const sized = (count: number): Workload =>
    generated(`${count} generated rows`, { rows: count, cols: 20, stored: 20, classes: 2 });
  const programs: Program[] = [...session.backends, ...session.peers.filter((peer) => peer === "oneDAL")];
  const lines: string[][] = [];
  for (const workload of [sized(rows), sized(10 * rows), ...(fashion ? [wholeFashion(fashion)] : [])]) {
    const measured = await race(session, programs, prepare(workload, session.scratch), (program, { converged }) => {
      if (converged === false) session.fail(`${workload.name} by ${program} did not converge`);
    });
    const scores = [...measured.values()].map(({ quality }) => quality);
    if (Math.max(...scores) - Math.min(...scores) > 0.003)
      session.fail(`${workload.name}: the test scores are ${scores.join(", ")}`);
    lines.push([
      workload.name,
      ...programs.flatMap((program) => [measured.get(program)?.fit, measured.get(program)?.peakMb].map(figure)),
    ]);
  }
  printTable("Large fits", ["", ...programs.flatMap((program) => [`${program} s`, "peak MB"])], lines);
}
