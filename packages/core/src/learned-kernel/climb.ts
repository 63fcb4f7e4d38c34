// A pattern search: step along one option at a time, for as long as the score clearly gains.

import type { Point, Trial, Trials } from "./trials.js";
import { bestOf } from "./trials.js";

type Move = (point: Point, factor: number) => Point;

const STEP = 2.5;
/** In one direction at one time. */
const MOST_STEPS = 5;
/** As shares of the loss: a gain that is worth another step, and one that is worth another round of all the options. */
const GAIN = 0.005;
const LARGE_GAIN = 0.05;
const MOST_ROUNDS = 4;
const MOST_C = 250;
const LEAST_GAMMA = 0.025;

export const alongC: Move = (point, factor) => ({ ...point, C: point.C * factor });

/** For a small γ, exp(−γd) is about 1 − γd, so only Cγ matters. The step follows that ridge, and less so for a large γ. */
export const alongGamma: Move = (point, factor) => {
  const { kernel, C, gamma = 1 } = point;
  const isWide = kernel === "rbf" || gamma * Math.sqrt(factor) < 1;
  return { ...point, gamma: gamma * factor, C: C / (isWide ? factor : Math.sqrt(factor)) };
};

export const alongEpsilon: Move = (point, factor) => ({ ...point, epsilon: point.epsilon && point.epsilon * factor });

export const ALL_MOVES: readonly Move[] = [alongC, alongEpsilon, alongGamma];

/** Whether the trial's loss is less than the other's by this share of it. A negative share lets it be more. */
export function gains(trial: Trial, other: Trial, share: number = GAIN): boolean {
  return trial.loss < other.loss - share * Math.abs(other.loss);
}

/** Past these the Laplacian and exponential kernels hardly change, and a fit can take a hundred times as long. */
function isOutOfReach({ kernel, C, gamma = 1 }: Point): boolean {
  return kernel !== "rbf" && kernel !== "linear" && (C > MOST_C || gamma < LEAST_GAMMA);
}

export async function climb(
  trials: Trials,
  start: Trial,
  move: Move,
  factors: readonly number[] = [STEP, 1 / STEP],
): Promise<Trial> {
  let best = start;
  for (const factor of factors) {
    let steps = 0;
    for (; steps < MOST_STEPS; steps++) {
      const last = best;
      if (isOutOfReach(move(last.point, factor))) break;
      best = bestOf([
        last,
        await trials.run({ ...last, point: move(last.point, factor) }, { leader: last, slack: GAIN }),
      ]);
      // Far from the start, fits get slow, so each step must gain more than the last had to.
      if (!gains(best, last, GAIN * 2 ** steps)) break;
    }
    if (best !== start) break;
  }
  return best;
}

/** Climbs by these moves, and after a large gain by all of them again. */
export async function refine(trials: Trials, start: Trial, moves: readonly Move[]): Promise<Trial> {
  let best = start;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const last = best;
    for (const move of round === 0 ? moves : ALL_MOVES) best = await climb(trials, best, move);
    if (!gains(best, last, LARGE_GAIN)) break;
  }
  return best;
}
