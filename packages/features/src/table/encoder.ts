import {
  BOOLEAN,
  checkOptions,
  isRecord,
  LIST,
  NON_NEGATIVE,
  OBJECT,
  oneOf,
  type Rules,
  withDefaults,
} from "@svm/linalg";
import { byColumn, isPlain, SCHEMA_RULES, STRINGS } from "@svm/table/internal";
import type { Rows } from "../input.js";
import { Transformer, type TransformerFitOptions } from "../step.js";
import type { TableEncoding } from "./encoding.js";
import { TableLearner, vectorizerOf } from "./learner.js";
import type { TableEncoderOptions } from "./options.js";

// A function, so that a bundle that only predicts can drop it.
const rules = (): Rules<TableEncoderOptions> => ({
  ...SCHEMA_RULES,
  fill: byColumn({ expected: "a value", accepts: isPlain }),
  scale: oneOf("standard", "minmax", "none", "unit", "rank"),
  weights: byColumn(NON_NEGATIVE),
  trend: BOOLEAN,
  contrasts: {
    expected: "an array of { columns, weight }, with two names in each",
    accepts: (value) => Array.isArray(value) && Array.from(value).every(isContrast),
  },
  text: OBJECT,
  scaleTarget: BOOLEAN,
});

function isContrast(value: unknown): boolean {
  if (!isRecord(value) || !STRINGS.accepts(value.columns)) return false;
  return (value.columns as string[]).length === 2 && NON_NEGATIVE.accepts(value.weight ?? 1);
}

const DEFAULTS = {
  ignore: [],
  types: {},
  fill: {},
  missing: [],
  notMissing: [],
  scale: "standard",
  scaleTarget: true,
} as const;

/** The first step of a pipeline on plain objects. `model.table` says what it made of each column. */
export class TableEncoder extends Transformer {
  readonly name = "TableEncoder";
  readonly options: TableEncoderOptions & Required<Pick<TableEncoderOptions, keyof typeof DEFAULTS>>;

  constructor(options: TableEncoderOptions = {}) {
    super();
    this.options = withDefaults(this.name, options, rules(), DEFAULTS);
    // To check its options now.
    vectorizerOf(this.options);
    Object.freeze(this);
  }

  /** `y` serves only to find the target among the columns. To find outliers, a pipeline sets `keepConstant`. */
  fit(
    X: Rows,
    options: TransformerFitOptions & { readonly y?: ArrayLike<unknown>; readonly keepConstant?: boolean } = {},
  ): TableEncoding {
    const fitRules = { sampleWeight: LIST, y: LIST, keepConstant: BOOLEAN };
    const { sampleWeight, y, keepConstant } = checkOptions("A TableEncoder's fit", options, fitRules);
    return new TableLearner(X, this.options, { sampleWeight, y, keepConstant }).encoding();
  }
}
