// Steps of SGD, one row at a time. Its twin, which explains it, is `step` in src/sgd-learner.ts.

import { address, addTo, at, dot, int, Rows } from "./rows";

/** src/backends/wasm.ts is the other side. */
@unmanaged
class Learner {
  scale: f64;
  scaleSum: f64;
  intercept: f64;
  interceptSum: f64;
  mass: f64;
  seen: f64;
  total: f64;
  alongMean: f64;
  correctionTotal: f64;
  correctionAlongMean: f64;
  lambda: f64;
  rowNorm: f64;
  meanNorm: f64;
  epochWeight: f64;
  interceptShare: f64;
  interceptStep: f64;
  smallScale: f64;
  /** 0 is the hinge, 1 its square and 2 the logistic loss. */
  loss: f64;
  /** 0 is "inverse", 1 "inverseSqrt" and 2 "constant". */
  schedule: f64;
  v: usize;
  correction: usize;
  dualSums: usize;
  targets: usize;
  weights: usize;
  norms: usize;
  meanDots: usize;
  order: usize;
}

/** Returns the place after its last row: `end`, or earlier if the scale must be folded into the vector. */
export function learnRows(rows: Rows, s: Learner, start: i32, end: i32): i32 {
  const lambda = s.lambda;
  const first = 1 / (s.rowNorm + 2 * lambda);
  for (let k = start; k < end; k++) {
    const row = int(s.order, k);
    const age = 2 * first * lambda * s.seen;
    const planned = s.schedule === 0 ? first / (1 + age) : s.schedule === 1 ? first / sqrt(1 + age) : first;
    const meanDot = at(s.meanDots, row);
    const f = s.scale * (dot(rows, row, s.v) - s.alongMean + s.total * (s.meanNorm - meanDot)) + s.intercept;
    const target = at(s.targets, row);
    const weight = at(s.weights, row);
    const miss = max(1 - target * f, 0);
    let slope: f64 = miss === 0 ? 0 : -target * (s.loss === 1 ? 2 * miss : 1);
    let value = s.loss === 1 ? miss * miss : miss;
    if (s.loss === 2) {
      slope = -target / (1 + Math.exp(target * f));
      value = max(-target * f, 0) + Math.log1p(Math.exp(-abs(f)));
    }
    const gradient = -weight * slope;
    s.scale /= 1 + planned * lambda;
    if (gradient !== 0) {
      const interceptNorm = max(s.interceptShare * s.rowNorm, s.interceptStep / (planned * sqrt(s.seen + 1)));
      const apart = gradient * gradient * (at(s.norms, row) + interceptNorm);
      if (apart > 0) {
        const step = min(planned, (weight * value) / apart);
        const change = (step * gradient) / s.scale;
        addTo(rows, row, change, s.v);
        s.total += change;
        s.alongMean += change * meanDot;
        const correction = s.scaleSum * change;
        addTo(rows, row, correction, s.correction);
        s.correctionTotal += correction;
        s.correctionAlongMean += correction * meanDot;
        store<f64>(address<f64>(s.dualSums, row), at(s.dualSums, row) + (s.epochWeight * gradient * step) / planned);
        s.intercept += step * interceptNorm * gradient;
      }
    }
    s.seen += 1;
    const share = (s.seen + 0.5) * s.seen * s.seen;
    s.scaleSum += share * s.scale;
    s.interceptSum += share * s.intercept;
    s.mass += share;
    if (s.scale < s.smallScale) return k + 1;
  }
  return end;
}
