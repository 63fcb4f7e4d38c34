import { rowShapeOf } from "@svm/kernels/internal";
import { ColumnIndex, forEachRow, type Matrix, Random, range, remedy, type Warning, warning } from "@svm/linalg";
import { SCALE_FEATURES } from "@svm/linalg/internal";
import { columnStatistics } from "./column-statistics.js";

/** Long rows are sampled more thinly, down to the fewest. */
const [FEWEST_ROWS, MOST_ROWS, SAMPLE_VALUES] = [48, 300, 2000];
/** A column whose spread is this many times smaller than another's has almost no effect on a kernel. */
const MAX_SPREAD_RATIO = 100;
/** A column that is nearly always zero, such as a rare word's, has a small spread even when it needs no scaling. */
const COMMON_SHARE = 0.1;

function sampleRows(X: Matrix): Matrix {
  const random = new Random(0);
  const count = Math.min(Math.max(Math.floor(SAMPLE_VALUES / rowShapeOf(X).rowLength), FEWEST_ROWS), MOST_ROWS);
  return X.rows <= count ? X : X.selectRows(range(count).map(() => random.integer(X.rows)));
}

export function scaleWarnings(X: Matrix): Warning[] {
  const sample = sampleRows(X);
  const { columns, deviation } = columnStatistics(sample, new Float64Array(sample.rows).fill(1));
  const index = new ColumnIndex(columns);
  const counts = new Int32Array(columns.length);
  forEachRow(sample, (_row, stored, values) => {
    for (let k = 0; k < values.length; k++) if (values[k] !== 0) counts[index.positionOf(stored[k])]++;
  });
  return spreadWarnings(columns, deviation, (k) => counts[k] / sample.rows);
}

/** `shareOf` gives the share of rows in which a column is not zero. */
export function spreadWarnings(
  columns: Int32Array,
  deviation: Float64Array,
  shareOf: (k: number) => number,
): Warning[] {
  const common = range(columns.length).filter((k) => deviation[k] > 0 && shareOf(k) >= COMMON_SHARE);
  if (common.length === 0) return [];
  const widest = deviation.reduce((best, value, k) => (value > deviation[best] ? k : best), 0);
  const narrowest = common.reduce((best, k) => (deviation[k] < deviation[best] ? k : best));
  const ratio = deviation[widest] / deviation[narrowest];
  if (ratio <= MAX_SPREAD_RATIO) return [];
  const found = `Column ${columns[widest]} varies about ${Number(ratio.toPrecision(2))} times as much as column ${columns[narrowest]} (counting from 0)`;
  return [warning("UNSCALED_FEATURES", `${found}, so it dominates the fit.`, SCALE_FEATURES)];
}

/** Without a free intercept, a column far from 0 cannot be told from a constant. */
export function offsetWarnings(X: Matrix): Warning[] {
  const sample = sampleRows(X);
  const { columns, mean, deviation } = columnStatistics(sample, new Float64Array(sample.rows).fill(1));
  const far = deviation.findIndex((spread, k) => spread > 0 && Math.abs(mean[k]) > MAX_SPREAD_RATIO * spread);
  if (far < 0) return [];
  const found = `Column ${columns[far]} (counting from 0) has a mean far larger than its spread, which a penalised or missing intercept cannot offset`;
  return [
    warning("UNSCALED_FEATURES", `${found}.`, SCALE_FEATURES, remedy("Leave the intercept free", "fitIntercept")),
  ];
}
