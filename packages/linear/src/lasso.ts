/** How far a weight is from the condition that its pull is `penalty` times its sign, or within ±`penalty` where it is 0. */
export function l1Violation(weight: number, pull: number, penalty: number = 1): number {
  return weight === 0 ? Math.max(Math.abs(pull) - penalty, 0) : Math.abs(pull - penalty * Math.sign(weight));
}

/** The weight that minimises a parabola plus `penalty` · |weight|. */
export function softStep(weight: number, slope: number, curvature: number, penalty: number): number {
  return Math.max(weight - (slope + penalty) / curvature, 0) + Math.min(weight - (slope - penalty) / curvature, 0);
}

/** Of a step that does not pay. */
export const MAX_HALVINGS = 30;
/** Multiplications for one problem: a fraction of a second. */
const MAX_WORK = 2e8;

/**
 * Minimises g·d + ½dᵀHd + Σ penaltyⱼ|startⱼ + dⱼ| by coordinate descent, and returns start + d. A pass costs only H's
 * size, so it can afford the thousands of passes that correlated columns need.
 */
export function solveLasso(
  hessian: Float64Array,
  gradient: Float64Array,
  start: Float64Array,
  penalties: Float64Array,
  tolerance: number,
): Float64Array {
  const size = start.length;
  const [point, slopes] = [start.slice(), gradient.slice()];
  for (let work = 0, worst = Infinity; work < MAX_WORK && worst > tolerance; work += 10 * size) {
    worst = 0;
    for (let j = 0; j < size; j++) {
      const curvature = hessian[j * size + j];
      const violation = l1Violation(point[j], -slopes[j], penalties[j]);
      if (curvature === 0 || violation === 0) continue;
      worst = Math.max(worst, violation);
      const next = softStep(point[j], slopes[j], curvature, penalties[j]);
      const change = next - point[j];
      point[j] = next;
      for (let i = 0, at = j * size; i < size; i++) slopes[i] += change * hessian[at + i];
      work += size;
    }
  }
  return point;
}
