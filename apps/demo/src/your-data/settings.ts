// The controls of "Your data": their labels, their choices and their values.

import { ESTIMATORS, KERNELS } from "../scene/settings.js";

export const LABELS = {
  target: "Target",
  time: "Hold out the latest rows, by",
  group: "Keep rows together, by",
  metric: "Tune for",
  budget: "Time for Tune",
  minAccuracy: "Call a row sure if right",
  types: "Columns",
  missing: "Missing values",
  notMissing: "Not missing",
  sheet: "Sheet",
  separator: "Separator",
  decimal: "Decimal mark",
  dateOrder: "Date order",
  header: "First line",
  quotes: "Quotes",
  skipLines: "Lines above the table",
  encoding: "Encoding",
  estimator: "Estimator",
  kernel: "Kernel",
  C: "C",
  nu: "ν",
  scale: "Standardise the columns",
  balanced: "Weight the classes equally",
  tune: "Tune",
} as const;

/** Among the columns that could order the rows, the choice of none. */
export const SHUFFLED = "None: shuffle them";
/** Likewise among those that could group them. */
export const UNGROUPED = "None: split them freely";

const AUTOMATIC = { "": "Automatic" };

export const CHOICES = {
  types: { ...AUTOMATIC, number: "Numbers", category: "Categories", text: "Text", ignore: "Leave out" },
  separator: { ...AUTOMATIC, ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Spaces" },
  decimal: { ...AUTOMATIC, ".": "Point", ",": "Comma" },
  dateOrder: { ...AUTOMATIC, dmy: "Day first", mdy: "Month first" },
  header: { ...AUTOMATIC, true: "Column names", false: "Data" },
  quotes: { "": "Enclose a cell", false: "Are ordinary characters" },
  estimator: { ...AUTOMATIC, ...ESTIMATORS },
  metric: { ...AUTOMATIC, balancedAccuracy: "Balanced accuracy", averagePrecision: "Average precision" },
  kernel: { ...AUTOMATIC, ...KERNELS },
  // With a unit, since an object would list a bare number before "No limit".
  budget: { "": "No limit", "5 s": "5 seconds", "20 s": "20 seconds", "60 s": "1 minute", "300 s": "5 minutes" },
  minAccuracy: {
    "": "Do not mark sure rows",
    "0.8": "80% of the time",
    "0.9": "90% of the time",
    "0.95": "95% of the time",
    "0.97": "97% of the time",
    "0.99": "99% of the time",
  },
} as const;

export type Chosen<Name extends keyof typeof CHOICES> = keyof (typeof CHOICES)[Name];

/** How to read the file. An empty string leaves the choice to the library. */
export interface FileSettings {
  /** One column, or a column for each label. */
  readonly targets: readonly string[];
  /** The column that orders the rows in time. */
  readonly time: string;
  /** The column whose equal values keep rows on one side of a split. */
  readonly group: string;
  readonly types: ReadonlyMap<string, Chosen<"types">>;
  /** Words, separated by commas. */
  readonly missing: string;
  readonly notMissing: string;
  readonly sheet: string;
  readonly separator: Chosen<"separator">;
  readonly decimal: Chosen<"decimal">;
  readonly dateOrder: Chosen<"dateOrder">;
  readonly header: Chosen<"header">;
  readonly quotes: Chosen<"quotes">;
  readonly skipLines: string;
  readonly encoding: string;
}

export interface ModelSettings {
  readonly estimator: Chosen<"estimator">;
  readonly kernel: Chosen<"kernel">;
  readonly metric: Chosen<"metric">;
  readonly budget: Chosen<"budget">;
  readonly minAccuracy: Chosen<"minAccuracy">;
  /** Until it is set, the library chooses it for the data. */
  readonly C?: number;
  readonly nu: number;
  /** Until it is set, a table is scaled and LIBSVM text is not. */
  readonly scale?: boolean;
  readonly balanced: boolean;
}

export const DEFAULT_FILE_SETTINGS: FileSettings = {
  targets: [],
  time: "",
  group: "",
  types: new Map(),
  missing: "",
  notMissing: "",
  sheet: "",
  separator: "",
  decimal: "",
  dateOrder: "",
  header: "",
  quotes: "",
  skipLines: "",
  encoding: "",
};

export const DEFAULT_MODEL_SETTINGS: ModelSettings = {
  estimator: "",
  kernel: "",
  metric: "",
  budget: "",
  minAccuracy: "",
  nu: 0.1,
  balanced: false,
};

/** How a sentence names a search's or an importance's score. */
export function metricName(metric: string): string {
  const names = { r2: "R²", rocAuc: "ROC AUC", macroF1: "macro F1", microF1: "micro F1", rmse: "RMSE", mae: "MAE" };
  return names[metric as keyof typeof names] ?? metric.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/** Which of the model's controls the estimator takes. */
export function controlsOf(estimator: Chosen<"estimator">): Record<"kernel" | "C" | "nu" | "balanced", boolean> {
  return {
    kernel: /^(Nu)?SV[CR]$|^OneClass|^$/.test(estimator),
    C: !/^(NuSVC|OneClassSVM|Perceptron)$/.test(estimator),
    nu: /^(Nu|OneClass)/.test(estimator),
    balanced: !/SVR$|^OneClass/.test(estimator),
  };
}
