// Learns a table's kernel. It starts from the Laplacian kernel on ranks, exp(−γ Σ wⱼ|xⱼ − zⱼ|), and sets each column's
// weight wⱼ to its influence on the last fit: the diagonal form of the Recursive Feature Machine of Radhakrishnan,
// Beaglehole, Pandit and Belkin. The other kernels then get a short trial each, and a longer one if they come close.

import type { EncodingChoices } from "@svm/features/internal";
import { sum } from "@svm/linalg";
import { associationOf } from "./association.js";
import { ALL_MOVES, alongC, alongEpsilon, alongGamma, climb, gains, refine } from "./climb.js";
import { correlatedPairs } from "./correlated.js";
import type { Candidate, Point, Trial, Trials } from "./trials.js";
import { bestOf } from "./trials.js";
import type { Norm, View } from "./view.js";

export interface Learning {
  readonly trials: Trials;
  /** The rows in this encoding, which is made only once. */
  viewOf(encoding: Omit<EncodingChoices, "weights">): View;
  /** ε for a regression, and the class weights to start with. */
  readonly start: Pick<Point, "epsilon" | "classWeight">;
  /** Whether the other choice of class weights is tried too. */
  readonly weighsClasses: boolean;
  readonly hasRareClass: boolean;
  /** Whether the folds run forward in time, and the rows are few enough for a sum of kernels. */
  readonly mayCarryTrend: boolean;
  /** The encoding for the linear model. */
  readonly linearScale: "rank" | "standard";
  /** Whether a scale other than ranks may be tried. */
  readonly mayStandardise: boolean;
}

/**
 * Past the last date the Laplacian kernel levels off, and the linear one carries the trend on. A heavier kernel's part of
 * the fit costs less of the norm, so the trend goes to the linear one.
 */
const WITH_TREND = { type: "sum", kernels: ["laplacian", "linear"], weights: [1, 30] };
const WEIGHT_ROUNDS = 3;
/** A linear model gains little once C × rows passes this, and its fits only get slower. */
const LINEAR_C_ROWS = 400;
const WIDENINGS = 3;
const CLEAR_WIN = 0.05;
/** As a share of the mean influence. A column that seldom varies may not have varied in the rows that were tried. */
const LEAST_INFLUENCE = 0.05;
/** With more columns than this, each is tried on too few rows to be measured. */
const MOST_WEIGHTS = 1000;
/** Among more, the columns are first weighted by their association with the target, to each of these powers. */
const FEW_COLUMNS = 100;
const SCREENING_POWERS = [1, 2, 4];
/** A Euclidean distance squares the weights. At full strength they gave the best columns too much say. */
const EUCLIDEAN_POWER = 0.7;
/** As a share of the leader's loss, how much more a candidate may have and still be pursued. */
const CLOSE = { weights: 0.02, contrasts: 0.01, exponential: 0.02, rbf: 0.04 };
/** A sum of kernels takes about ten times as long to fit, so the search goes on with it only after this gain. */
const WORTH_A_SUM = 0.1;

const normOf = ({ kernel }: Point): Norm => (kernel === "rbf" || kernel === "exponential" ? 2 : 1);

/** Returns the linear model's best trial. The best of all is the record's. */
export async function learnKernel(learning: Learning): Promise<Trial> {
  const { trials, viewOf, start } = learning;
  const contrasts = correlatedPairs(viewOf({ scale: "rank" })).map((columns) => ({ columns }));
  const view = viewOf({ scale: "rank", contrasts });
  const first = { ...start, kernel: "laplacian", gamma: 1, C: start.classWeight ? 1 : 2.5 };
  let best = await trials.run(equal(trials, view, first), { measures: isWeighable(view) });
  const linear = await tryLinear(learning, learning.linearScale);

  if (view.columns.some(({ type }) => type === "date"))
    best = await chooseTrend(learning, best, viewOf({ scale: "rank", contrasts, trend: false }));
  // A year or a day's number has ranks, which level off past the last.
  else if (learning.mayCarryTrend && learning.mayStandardise && start.epsilon !== undefined)
    best = await carryTrend(trials, equal(trials, viewOf({ scale: "standard", contrasts }), first), best);
  if (contrasts.length > 0) {
    const contrasted = await trials.run(equal(trials, best.view, best.point, 1), { measures: isWeighable(view) });
    // The weights will quieten those that do not help.
    if (gains(contrasted, best, -CLOSE.contrasts)) best = contrasted;
  }
  if (view.columns.length > FEW_COLUMNS) best = await screen(trials, best);
  best = await refine(trials, await learnWeights(trials, best), ALL_MOVES);
  if (learning.weighsClasses) {
    const classWeight = best.point.classWeight ? undefined : "balanced";
    best = bestOf([best, await trials.run({ ...best, point: { ...best.point, classWeight } }, { leader: best })]);
  }

  const exponential = softened(best, best.view, { ...best.point, kernel: "exponential", C: 1.5 * best.point.C });
  const race = { leader: best, slack: slackOf(learning, CLOSE.exponential) };
  await challenge(trials, await trials.run(exponential, race), CLOSE.exponential);
  if (!learning.mayStandardise) return linear;
  const rbf = await widenRbf(learning, best, viewOf({ scale: "standard", contrasts }));
  // Ever wider RBF kernels tend to a linear model of the standardised columns, which is far quicker to fit.
  const isWide = (rbf.point.gamma ?? 1) < 1 && learning.linearScale === "rank";
  const straight = isWide ? await tryLinear(learning, "standard") : linear;
  await challenge(trials, rbf, CLOSE.rbf);
  const flat = bestOf([linear, straight]);
  return flat === trials.best ? climb(trials, flat, alongEpsilon) : flat;
}

async function tryLinear({ trials, viewOf, start }: Learning, scale: Learning["linearScale"]): Promise<Trial> {
  const view = viewOf({ scale });
  const weights = new Array(trials.folds).fill(view.equalWeights());
  const C = Math.min(LINEAR_C_ROWS / Math.min(view.X.rows, 4000), 2);
  const first = await trials.run({ view, weights, point: { ...start, kernel: "linear", C } });
  // That C may be far too low for a text's small features, or for standardised columns that are much alike.
  const hasText = view.columns.some(({ type }) => type === "text");
  return hasText || scale === "standard" || first === trials.best ? climb(trials, first, alongC, [4, 1 / 4]) : first;
}

/** A date's trend levels off past the last date, is dropped, or carries on. */
async function chooseTrend({ trials, mayCarryTrend }: Learning, level: Trial, withoutTrend: View): Promise<Trial> {
  const best = bestOf([level, await trials.run(equal(trials, withoutTrend, level.point))]);
  return mayCarryTrend ? carryTrend(trials, level, best) : best;
}

async function carryTrend(trials: Trials, level: Candidate, best: Trial): Promise<Trial> {
  const carried = await trials.run({ ...level, point: { ...level.point, kernel: WITH_TREND } });
  return gains(carried, best, WORTH_A_SUM) ? carried : best;
}

async function widenRbf(learning: Learning, laplacian: Trial, standard: View): Promise<Trial> {
  const { trials } = learning;
  const point = { ...laplacian.point, kernel: "rbf", gamma: 1, C: 2.5 };
  const race = { leader: trials.best, slack: slackOf(learning, CLOSE.rbf) };
  const plain = await trials.run(equal(trials, standard, point), race);
  const best = bestOf([plain, await trials.run(softened(laplacian, standard, plain.point), race)]);
  // Smooth data, such as spectra, may show its worth only with a wide kernel and a hard margin.
  let wide = best;
  for (let step = 0; step < WIDENINGS; step++) {
    const wider = await trials.run({ ...wide, point: alongGamma(wide.point, 1 / 6) }, race);
    if (!gains(wider, wide, CLOSE.rbf)) break;
    wide = wider;
  }
  return wide;
}

/** For one fold, whose score is rougher than all of theirs. A rare class's is so rough that a rival must clearly win it. */
function slackOf({ hasRareClass }: Learning, close: number): number {
  return hasRareClass ? -CLEAR_WIN : 2 * close;
}

function isWeighable({ columns }: View): boolean {
  return columns.length > 1 && columns.length <= MOST_WEIGHTS;
}

function equal({ folds }: Trials, view: View, point: Point, ofContrasts: number = 0): Candidate {
  return {
    view,
    point,
    weights: new Array(folds).fill(view.normalised(view.equalWeights(ofContrasts), normOf(point))),
  };
}

/** A Laplacian kernel's weights, for a Euclidean one. */
function softened({ weights }: Candidate, view: View, point: Point): Candidate {
  const soften = (ofFold: readonly number[]): number[] => ofFold.map((weight) => weight ** EUCLIDEAN_POWER);
  return { view, point, weights: weights.map((ofFold) => view.normalised(soften(ofFold), 2)) };
}

/** A low power suits many columns that each say a little, and a high one a few among noise. */
async function screen(trials: Trials, start: Trial): Promise<Trial> {
  const { view, point } = start;
  const associations = start.weights.map((_, fold) => associationOf(view, trials.plan, fold));
  let best = start;
  for (const power of SCREENING_POWERS) {
    const weigh = (own: number, j: number): number => (start.weights[0][j] > 0 ? own ** power : 0);
    const weights = associations.map((ofFold) => view.normalised(ofFold.map(weigh), 1));
    best = bestOf([best, await trials.run({ view, point, weights }, { leader: best, slack: CLOSE.weights })]);
  }
  return best;
}

/** Fits, sets the weights to the columns' influence, and fits again, for as long as that gains. */
async function learnWeights(trials: Trials, start: Candidate): Promise<Trial> {
  const count = start.weights[0].length;
  if (!isWeighable(start.view)) return trials.run(start);
  let best = await trials.run(start, { measures: true });
  for (let round = 1; round <= WEIGHT_ROUNDS && best.influence.length > 0; round++) {
    const last = best;
    const norm = normOf(last.point);
    const weights = last.influence.map((influence, fold) => {
      const least = (LEAST_INFLUENCE * sum(influence)) / count || 1;
      const raised = influence.map((own, j) => (last.weights[fold][j] > 0 ? Math.max(own, least) : 0));
      return last.view.normalised(norm === 1 ? raised : raised.map((own) => own ** EUCLIDEAN_POWER), norm);
    });
    best = bestOf([
      last,
      await trials.run({ ...last, weights }, { measures: round < WEIGHT_ROUNDS, leader: last, slack: CLOSE.weights }),
    ]);
    if (!gains(best, last)) break;
  }
  return best;
}

async function challenge(trials: Trials, rival: Trial, slack: number): Promise<void> {
  if (rival.isDropped || !gains(rival, trials.best, -slack)) return;
  const refined = await refine(trials, rival, [alongGamma, alongC]);
  if (refined === trials.best) await learnWeights(trials, refined);
}
