/** A loss that a linear solver can minimise. */
export type LossName = "hinge" | "squaredHinge" | "log" | "epsilonInsensitive" | "squaredEpsilonInsensitive";

/** The loss of a decision f for a target t, and its counterpart in the dual. */
export interface Loss {
  readonly name: LossName;
  value(f: number, t: number): number;
  /** A subgradient in f. */
  slope(f: number, t: number): number;
  /** The least of C·value(f, t) + βf over all f. */
  gain(beta: number, t: number, C: number): number;
  /** |β| is at most this many times C. */
  readonly bound: number;
  /** For the piecewise losses, gain = βt − ε|β| − ½·softness·β²/C. */
  readonly epsilon: number;
  readonly softness: number;
  readonly isPiecewiseLinear: boolean;
  /** Whether β must have the sign of t. */
  readonly isSigned: boolean;
}

/** Hinge and ε-insensitive losses: the amount by which f violates the margin or the tube, or its square. */
class MarginLoss implements Loss {
  readonly bound: number;
  readonly softness: number;
  readonly isPiecewiseLinear: boolean;

  constructor(
    readonly name: LossName,
    readonly isSigned: boolean,
    readonly epsilon: number,
  ) {
    const isSquared = name.startsWith("squared");
    this.bound = isSquared ? Infinity : 1;
    this.isPiecewiseLinear = !isSquared;
    this.softness = isSquared ? 0.5 : 0;
  }

  #miss(f: number, t: number): number {
    const miss = this.isSigned ? 1 - t * f : Math.abs(f - t) - this.epsilon;
    return Math.max(miss, 0);
  }

  value(f: number, t: number): number {
    const miss = this.#miss(f, t);
    return this.softness > 0 ? miss * miss : miss;
  }

  slope(f: number, t: number): number {
    const miss = this.#miss(f, t);
    return miss === 0 ? 0 : (f > t ? 1 : -1) * (this.softness > 0 ? 2 * miss : 1);
  }

  gain(beta: number, t: number, C: number): number {
    return beta * t - this.epsilon * Math.abs(beta) - (this.softness * beta * beta) / (2 * C);
  }
}

const entropyTerm = (p: number): number => (p > 0 ? -p * Math.log(p) : 0);

const LOG_LOSS: Loss = {
  name: "log",
  value: (f, t) => Math.max(-t * f, 0) + Math.log1p(Math.exp(-Math.abs(f))),
  slope: (f, t) => -t / (1 + Math.exp(t * f)),
  gain: (beta, t, C) => C * (entropyTerm((beta * t) / C) + entropyTerm(1 - (beta * t) / C)),
  bound: 1,
  epsilon: 0,
  softness: 0,
  isPiecewiseLinear: false,
  isSigned: true,
};

export function lossOf(name: LossName, epsilon: number = 0): Loss {
  if (name === "log") return LOG_LOSS;
  const isSigned = name === "hinge" || name === "squaredHinge";
  return new MarginLoss(name, isSigned, isSigned ? 0 : epsilon);
}
