import { rowShapeOf } from "@svm/kernels/internal";
import { CsrMatrix, type Matrix, Random, range, remedy, storedValues, sum, type Warning, warning } from "@svm/linalg";
import { SCALE_FEATURES } from "@svm/linalg/internal";

/** Long rows are sampled more thinly, down to the fewest. */
const FEWEST_ROWS = 48;
const MOST_ROWS = 300;
const SAMPLE_VALUES = 2000;
/** A column whose spread is this many times smaller than another's has almost no effect on a kernel. */
const MAX_SPREAD_RATIO = 100;
/** A column that is nearly always zero, such as a rare word's, has a small spread even when it needs no scaling. */
const COMMON_SHARE = 0.1;

/** For some columns: how much each varies, and the share of the rows in which it is not zero. */
export interface ColumnSpreads {
  readonly columns: ArrayLike<number>;
  readonly deviations: Float64Array;
  readonly shares: Float64Array;
}

/** Every fit calls this once, before the engine has compiled it, so it makes a single pass. */
function sampleColumns(X: Matrix): ColumnSpreads & { readonly means: Float64Array } {
  const random = new Random(0);
  const wanted = Math.min(Math.max(Math.floor(SAMPLE_VALUES / rowShapeOf(X).rowLength), FEWEST_ROWS), MOST_ROWS);
  const rows = X.rows <= wanted ? range(X.rows) : range(wanted).map(() => random.integer(X.rows));
  const values = storedValues(X);
  const sparse = X instanceof CsrMatrix ? X : undefined;
  const room = Math.min(
    X.cols,
    sparse ? sum(rows.map((row) => sparse.indptr[row + 1] - sparse.indptr[row])) : Infinity,
  );
  const places = new Map<number, number>();
  // The sums are about a column's first value, so that a timestamp keeps its digits, and in units of it.
  const [firsts, counts, totals, squares] = Array.from({ length: 4 }, () => new Float64Array(room));
  for (const row of rows) {
    const start = sparse ? sparse.indptr[row] : row * X.cols;
    for (let at = start, end = sparse ? sparse.indptr[row + 1] : start + X.cols; at < end; at++) {
      if (values[at] === 0) continue;
      const column = sparse ? sparse.indices[at] : at - start;
      const k = places.get(column) ?? places.set(column, places.size).size - 1;
      if (counts[k]++ === 0) firsts[k] = values[at];
      else {
        const apart = values[at] / firsts[k] - 1;
        totals[k] += apart;
        squares[k] += apart * apart;
      }
    }
  }
  const [means, deviations, shares] = Array.from({ length: 3 }, () => new Float64Array(places.size));
  for (let k = 0; k < means.length; k++) {
    // A zero lies one unit below the first value.
    const zeros = rows.length - counts[k];
    const shift = (totals[k] - zeros) / rows.length;
    const spread = Math.sqrt((squares[k] + zeros) / rows.length - shift * shift);
    means[k] = firsts[k] * (1 + shift);
    // 0.3 and 0.1 + 0.2 are one value.
    deviations[k] = spread > 4 * Number.EPSILON ? Math.abs(firsts[k]) * spread : 0;
    shares[k] = counts[k] / rows.length;
  }
  return { columns: [...places.keys()], means, deviations, shares };
}

export function scaleWarnings(X: Matrix): Warning[] {
  return spreadWarnings(sampleColumns(X));
}

export function spreadWarnings({ columns, deviations, shares }: ColumnSpreads): Warning[] {
  let widest = 0;
  let narrowest = -1;
  for (let k = 0; k < deviations.length; k++) {
    if (deviations[k] > deviations[widest]) widest = k;
    const isCommon = shares[k] >= COMMON_SHARE && deviations[k] > 0;
    if (isCommon && (narrowest < 0 || deviations[k] < deviations[narrowest])) narrowest = k;
  }
  if (narrowest < 0) return [];
  const ratio = deviations[widest] / deviations[narrowest];
  if (ratio <= MAX_SPREAD_RATIO) return [];
  const found = `Column ${columns[widest]} varies about ${Number(ratio.toPrecision(2))} times as much as column ${columns[narrowest]} (counting from 0)`;
  return [warning("UNSCALED_FEATURES", `${found}, so it dominates the fit.`, SCALE_FEATURES)];
}

/** Without a free intercept, a column far from 0 cannot be told from a constant. */
export function offsetWarnings(X: Matrix): Warning[] {
  const { columns, means, deviations } = sampleColumns(X);
  const far = deviations.findIndex((spread, k) => spread > 0 && Math.abs(means[k]) > MAX_SPREAD_RATIO * spread);
  if (far < 0) return [];
  const found = `Column ${columns[far]} (counting from 0) has a mean far larger than its spread, which a penalised or missing intercept cannot offset`;
  return [
    warning("UNSCALED_FEATURES", `${found}.`, SCALE_FEATURES, remedy("Leave the intercept free", "fitIntercept")),
  ];
}
