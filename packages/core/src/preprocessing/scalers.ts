import { CsrMatrix } from "@svm/linalg";
import { checkOptions, gather, LIST, type Rule, range, toSampleWeights } from "@svm/linalg/internal";
import { type Rows, toTrainingMatrix } from "../models/input.js";
import { type ColumnStatistics, columnStatistics } from "./column-statistics.js";
import { Scaling } from "./scaling.js";
import type { Transformer, TransformerFitOptions } from "./step.js";

/** Shifting fills in the zeros. It is left out when that would give more values than this, and several times as many. */
const DENSE_LIMIT = 2 ** 24;

type Measure = (statistics: ColumnStatistics) => { centres: Float64Array; spreads: Float64Array };

function fitScaling(given: Rows, options: TransformerFitOptions, measure: Measure): Scaling {
  const { sampleWeight } = checkOptions("A scaler's fit", options, { sampleWeight: LIST });
  const X = toTrainingMatrix(given);
  const statistics = columnStatistics(X, toSampleWeights(sampleWeight, X.rows));
  const { centres, spreads } = measure(statistics);
  const varying = range(spreads.length).filter((k) => spreads[k] > 0);
  const columns = varying.map((k) => statistics.columns[k]);
  const state = { width: X.cols, columns, centres: gather(centres, varying), spreads: gather(spreads, varying) };
  const filled = X.rows * state.centres.filter((centre) => centre !== 0).length;
  if (!(X instanceof CsrMatrix) || filled <= Math.max(DENSE_LIMIT, 4 * X.values.length)) return new Scaling(state, []);
  const message =
    `The columns were scaled but not shifted, since shifting would turn ${X.values.length} stored values into ${filled}. ` +
    "This changes nothing for the linear kernel, or a distance kernel with a numeric gamma.";
  return new Scaling({ ...state, centres: state.centres.fill(0) }, [{ code: "NOT_SHIFTED", message }]);
}

/** Gives each column mean 0 and standard deviation 1. A constant column becomes 0. */
export class StandardScaler implements Transformer {
  readonly name = "StandardScaler";
  readonly options = Object.freeze({});

  constructor(options: Readonly<Record<string, never>> = {}) {
    checkOptions("StandardScaler", options, {});
  }

  fit(X: Rows, options: TransformerFitOptions = {}): Scaling {
    return fitScaling(X, options, ({ mean, deviation }) => ({ centres: mean, spreads: deviation }));
  }
}

/** For `MinMaxScaler`. */
export interface MinMaxScalerOptions {
  /** [−1, 1] unless given. */
  readonly range?: readonly [number, number];
}

const RANGE: Rule = {
  expected: "two finite numbers, the lower first",
  accepts: (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite) && value[0] < value[1],
};

/** Maps each column's training range onto `range`. A constant column becomes 0. */
export class MinMaxScaler implements Transformer {
  readonly name = "MinMaxScaler";
  readonly options: Required<MinMaxScalerOptions>;

  constructor(options: MinMaxScalerOptions = {}) {
    const { range: [low, high] = [-1, 1] } = checkOptions("MinMaxScaler", options, { range: RANGE });
    this.options = Object.freeze({ range: Object.freeze([low, high] as const) });
    Object.freeze(this);
  }

  fit(X: Rows, options: TransformerFitOptions = {}): Scaling {
    const [low, high] = this.options.range;
    return fitScaling(X, options, ({ least, most }) => {
      const spreads = most.map((top, k) => (top / 2 - least[k] / 2) / (high / 2 - low / 2));
      return { centres: least.map((bottom, k) => bottom - low * spreads[k]), spreads };
    });
  }
}
