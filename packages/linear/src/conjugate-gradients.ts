import { dot } from "@svm/linalg";

/** Of the residual's norm at the start. Newton's method needs only a rough direction. */
const RESIDUAL_SHARE = 0.01;
const MAX_STEPS = 300;

/** Roughly solves A·x = b for a positive definite A, with its diagonal as the preconditioner. */
export function conjugateGradients(
  times: (v: Float64Array, out: Float64Array) => void,
  diagonal: Float64Array,
  b: Float64Array,
  deadline: number,
): Float64Array {
  const [x, product] = [new Float64Array(b.length), new Float64Array(b.length)];
  const residual = b.slice();
  const search = residual.map((entry, j) => entry / diagonal[j]);
  let size = dot(residual, search);
  const enough = RESIDUAL_SHARE ** 2 * size;
  for (let steps = 0; steps < MAX_STEPS && size > enough; steps++) {
    times(search, product);
    const length = size / dot(search, product);
    if (!(length > 0 && length < Infinity)) break;
    let next = 0;
    for (let j = 0; j < x.length; j++) {
      x[j] += length * search[j];
      residual[j] -= length * product[j];
      next += (residual[j] * residual[j]) / diagonal[j];
    }
    for (let j = 0; j < x.length; j++) search[j] = residual[j] / diagonal[j] + (next / size) * search[j];
    size = next;
    if (performance.now() >= deadline) break;
  }
  return x;
}
