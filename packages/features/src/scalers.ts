import { CsrMatrix, range, storedValues, withDefaults } from "@svm/linalg";
import { type ColumnStatistics, columnStatistics } from "./column-statistics.js";
import type { Rows } from "./input.js";
import { checkFitInput, RANGE } from "./options.js";
import { Scaling } from "./scaling.js";
import { Transformer, type TransformerFitOptions } from "./step.js";

/** Shifting fills in the zeros. It is left out when that would give more values than this, and several times as many. */
const DENSE_LIMIT = 16_777_216;

/** A fitted scaler lists its columns. In sparse data much wider than this, those that were always 0 are dropped. */
const LISTED_COLUMNS = 65_536;

type Measure = (statistics: ColumnStatistics) => { centres: Float64Array; spreads: Float64Array };

function fitScaling(given: Rows, options: TransformerFitOptions, measure: Measure): Scaling {
  const [X, weights] = checkFitInput(given, options);
  const statistics = columnStatistics(X, weights);
  const { centres, spreads } = measure(statistics);
  const columns = X.cols <= LISTED_COLUMNS + storedValues(X).length ? range(X.cols) : statistics.columns;
  const state = {
    width: X.cols,
    columns,
    centres: new Float64Array(columns.length),
    spreads: new Float64Array(columns.length).fill(1),
  };
  for (const [k, column] of statistics.columns.entries()) {
    const position = columns === statistics.columns ? k : column;
    // A constant column is only shifted to 0, so that another value in it later still stands out.
    state.centres[position] = spreads[k] > 0 ? centres[k] : statistics.most[k];
    state.spreads[position] = spreads[k] || 1;
  }
  const filled = X.rows * state.centres.filter((centre) => centre !== 0).length;
  if (!(X instanceof CsrMatrix) || filled <= Math.max(DENSE_LIMIT, 4 * X.values.length)) return new Scaling(state, []);
  const message =
    `The columns were scaled but not shifted, since shifting would turn ${X.values.length} stored values into ${filled}. ` +
    "This changes nothing for the linear kernel, or a distance kernel with a numeric gamma.";
  return new Scaling({ ...state, centres: state.centres.fill(0) }, [{ code: "NOT_SHIFTED", message }]);
}

/** Gives each column mean 0 and standard deviation 1. A constant column is shifted to 0, and not scaled. */
export class StandardScaler extends Transformer {
  readonly name = "StandardScaler";
  readonly options: Readonly<Record<never, never>>;

  constructor(options: Readonly<Record<string, never>> = {}) {
    super();
    this.options = withDefaults(this.name, options, {}, {});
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

/** Maps each column's training range onto `range`. A constant column is shifted to 0, and not scaled. */
export class MinMaxScaler extends Transformer {
  readonly name = "MinMaxScaler";
  readonly options: Required<MinMaxScalerOptions>;

  constructor(options: MinMaxScalerOptions = {}) {
    super();
    this.options = withDefaults(this.name, options, { range: RANGE }, { range: [-1, 1] });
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
