/** Platt scaling: P(positive | f) = 1 / (1 + exp(−(slope·f + offset))). */
export interface Sigmoid {
  readonly slope: number;
  readonly offset: number;
}

export function logistic(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
