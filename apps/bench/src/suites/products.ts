// Large jobs against the arithmetic that they cannot do without.

import { denseAsCsr } from "../generate.js";
import type { LargeWorkload } from "../large-workloads.js";
import { repliesOf, type Session, trialOf } from "../session.js";
import { median } from "../statistics.js";
import { figure, printTable, times } from "../table.js";
import type { Reply, Trial } from "../trial.js";
import { embeddings, prepare, type Workload } from "../workloads.js";

export async function productsSuite(session: Session, scale: number, large: LargeWorkload): Promise<void> {
  await predictWideRows(session, embeddings(Math.ceil(20_000 * scale)));
  await fitInPasses(session, large);
}

/** Predicting takes a product of the rows with the support vectors, which NumPy does with a tuned BLAS. */
async function predictWideRows(session: Session, workload: Workload): Promise<void> {
  const problem = prepare(workload, session.scratch);
  const own = trialOf(problem, session.backends[0], "again");
  const { vectors } = (await session.runner.run(own)) as Reply;
  const peer: Trial = { ...own, program: "scikit-learn", task: "product", form: "dense float32", options: { vectors } };
  const replies = await repliesOf(session, session.peers.includes("scikit-learn") ? [own, peer] : [own]);
  const [ours, theirs = NaN] = replies.map((list) => median(list.map(({ predict }) => predict)));
  printTable(
    `Seconds to predict on ${problem.cols} columns`,
    ["support vectors", "ours", "NumPy's float32 product", "ratio"],
    [[`${vectors}`, figure(ours), figure(theirs), times(theirs / ours)]],
  );
}

/** A pass is the kernel between every support vector and every row, which a fit needs once to know that it is done. */
async function fitInPasses(session: Session, { name, options, objective, load }: LargeWorkload): Promise<void> {
  const { X, y } = load();
  const rows = { X: denseAsCsr(X.rows, X.cols, X.data), y };
  const problem = prepare(
    { name, group: "large", estimator: "SVC", options, load: () => [rows, rows] },
    session.scratch,
  );
  const [replies] = await repliesOf(session, [trialOf(problem, session.backends[0], "first")]);
  if (objective && replies.some((reply) => !(Math.abs(reply.objective / objective - 1) <= 1e-4)))
    session.fail(`${name}: the objective is ${replies[0].objective}, not ${objective}`);
  const [fit, pass] = (["fit", "predict"] as const).map((part) => median(replies.map((reply) => reply[part])));
  printTable(
    "Seconds for a large fit",
    ["", "fit", "one pass", "passes"],
    [[name, figure(fit), figure(pass), figure(fit / pass)]],
  );
}
