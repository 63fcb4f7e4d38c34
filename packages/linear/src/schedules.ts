/**
 * How the step shrinks with the number t of rows seen. "inverse" falls as 1/(λt), the best order for an objective that λ
 * makes strongly convex. The others forget old rows sooner, which suits a stream that drifts.
 */
export type Schedule = "inverse" | "inverseSqrt" | "constant";

/** The step for one row. Every schedule starts at `first`. */
export function stepSize(schedule: Schedule, first: number, lambda: number, t: number): number {
  // Half of Pegasos's step: the loss adds curvature of its own, and smaller steps leave less noise.
  const age = 2 * first * lambda * t;
  return schedule === "inverse" ? first / (1 + age) : schedule === "inverseSqrt" ? first / Math.sqrt(1 + age) : first;
}
