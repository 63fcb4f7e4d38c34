import { writeFileSync } from "node:fs";
import { formatLibsvm } from "@svm/data";
import { mediansOf, type Session, trialOf } from "../session.js";
import { figure, printTable, times } from "../table.js";
import type { Program, Reply, Trial } from "../trial.js";
import { generated, type Prepared, prepare, type Workload } from "../workloads.js";

/** A small fit, rows predicted one at a time, and the reader: each against the peer that has it. */
export async function smallSuite(session: Session): Promise<void> {
  const rows: string[][] = [];
  const compare = async (
    job: string,
    problem: Prepared,
    peer: Program,
    task: Trial["task"],
    repeats: number,
    read: (reply: Reply) => number,
  ): Promise<void> => {
    const programs: Program[] = [session.backends[0], ...session.peers.filter((other) => other === peer)];
    const [own, other] = await mediansOf(
      session,
      programs.map((program) => trialOf(problem, program, task, { repeats })),
      read,
    );
    rows.push([job, figure(1000 * own), `${figure(1000 * other)} (${peer})`, times(other / own)]);
  };
  const named = (...names: string[]): Workload | undefined =>
    session.workloads.find(({ name }) => names.includes(name));

  const points = prepare(generated("points", { rows: 200, cols: 2, stored: 2, classes: 2 }), session.scratch);
  await compare("Fit 200 points, warm", points, "scikit-learn", "warm", 500, ({ fit, workers }) => {
    if (workers > 0) session.fail("a fit of 200 points started a worker");
    return fit;
  });
  const classes = named("letter", "classes");
  if (classes)
    await compare(
      `Predict one row of ${classes.name}`,
      prepare(classes, session.scratch),
      "libsvm-js",
      "one-row",
      2000,
      ({ predict }) => predict,
    );
  const dense = named("fashion", "dense");
  if (dense) {
    const problem = prepare(dense, session.scratch);
    const [{ X, y }] = dense.load();
    writeFileSync(`${problem.folder}/train.txt`, formatLibsvm(X, y));
    await compare(`Read ${dense.name} as LIBSVM text`, problem, "scikit-learn", "read", 1, ({ read }) => read);
  }
  printTable("Milliseconds for small jobs", ["", session.backends[0], "peer", "ratio"], rows);
}
