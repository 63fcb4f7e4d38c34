import references from "../../../../test-support/fixtures/workloads.json" with { type: "json" };
import { repliesOf, type Session, trialOf } from "../session.js";
import { geometricMean, median } from "../statistics.js";
import { figure, printTable, times } from "../table.js";
import type { Reply, Trial } from "../trial.js";
import { embeddings, prepare, tallRows, type Workload } from "../workloads.js";

/** A test score may be this far below the peer's. */
const SCORE_MARGIN = 0.005;

const PARTS = [
  ["fit", "to fit a linear model"],
  ["predict", "for its first prediction"],
  ["again", "for a later prediction"],
] as const;

/** The first fit and prediction of the default `LinearSVC`, against the quicker of scikit-learn's two losses. */
export async function linearSuite(session: Session, scale: number): Promise<void> {
  const published = session.workloads.filter(({ name }) => references.linear.some((other) => other.name === name));
  const names: string[] = [];
  const replies: Reply[][][] = [];
  for (const workload of [...published, tallRows(Math.ceil(200_000 * scale)), embeddings(Math.ceil(20_000 * scale))]) {
    names.push(workload.name);
    replies.push(await compare(session, workload));
  }
  for (const [part, title] of PARTS) {
    const pairs = replies.map((both) => both.map((list) => 1000 * median(list.map((reply) => reply[part]))));
    const ratios = pairs.map(([own, peer = NaN]) => peer / own);
    const rows = pairs.map(([own, peer], k) => [names[k], figure(own), figure(peer), times(ratios[k])]);
    printTable(
      `Milliseconds ${title}`,
      ["", "ours", "scikit-learn", "ratio"],
      [...rows, ["geometric mean", "", "", times(geometricMean(ratios))]],
    );
  }
  const scores = replies.map((both, k) => [names[k], ...both.map(([{ quality }]) => quality.toFixed(4))]);
  printTable("The share of test rows that is right", ["", "ours", "scikit-learn"], scores);
}

/** Our replies, and then the peer's if it is installed. */
async function compare(session: Session, workload: Workload): Promise<Reply[][]> {
  const { name } = workload;
  const problem = prepare({ ...workload, estimator: "LinearSVC", options: {} }, session.scratch);
  const own = trialOf(problem, session.backends[0], "first");
  const peer = session.peers.includes("scikit-learn") ? await quickerLoss(session, own) : undefined;
  const replies = await repliesOf(session, peer ? [own, peer] : [own]);
  const optimum = references.linear.find((other) => other.name === name)?.primalObjective;
  for (const { converged, objective, quality } of replies[0]) {
    if (!converged) session.fail(`${name} did not converge`);
    if (optimum && !(Math.abs(objective / optimum - 1) <= 1e-3))
      session.fail(`${name}: the objective is ${objective}, not ${optimum}`);
    if (peer && !(quality >= replies[1][0].quality - SCORE_MARGIN))
      session.fail(`${name}: the accuracy is ${quality}, and scikit-learn's ${replies[1][0].quality}`);
  }
  return replies;
}

async function quickerLoss({ runner, limit }: Session, own: Trial): Promise<Trial | undefined> {
  let best: { trial: Trial; seconds: number } | undefined;
  for (const loss of ["hinge", "squared_hinge"]) {
    const trial: Trial = { ...own, program: "scikit-learn", options: { loss } };
    const reply = await runner.run(trial, best ? best.seconds + 1 : limit);
    if (reply && reply.fit < (best?.seconds ?? Infinity)) best = { trial, seconds: reply.fit };
  }
  return best?.trial;
}
