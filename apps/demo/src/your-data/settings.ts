// The controls of "Your data": their labels, their choices and their values.

import { ESTIMATORS } from "../scene/settings.js";

export const LABELS = {
  target: "Target",
  types: "Columns",
  missing: "Missing values",
  notMissing: "Not missing",
  separator: "Separator",
  decimal: "Decimal mark",
  dateOrder: "Date order",
  header: "First line",
  skipLines: "Lines above the table",
  encoding: "Encoding",
  estimator: "Estimator",
  kernel: "Kernel",
  C: "C",
  scale: "Standardise the columns",
  balanced: "Weight the classes equally",
  tune: "Tune",
} as const;

const { OneClassSVM: _, ...SUPERVISED } = ESTIMATORS;
const AUTOMATIC = { "": "Automatic" };

export const CHOICES = {
  types: { ...AUTOMATIC, number: "Numbers", category: "Categories", ignore: "Leave out" },
  separator: { ...AUTOMATIC, ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Spaces" },
  decimal: { ...AUTOMATIC, ".": "Point", ",": "Comma" },
  dateOrder: { ...AUTOMATIC, dmy: "Day first", mdy: "Month first" },
  header: { ...AUTOMATIC, true: "Column names", false: "Data" },
  estimator: { ...AUTOMATIC, ...SUPERVISED },
  kernel: { rbf: "RBF", linear: "Linear" },
} as const;

export type Chosen<Name extends keyof typeof CHOICES> = keyof (typeof CHOICES)[Name];

/** How to read the file. An empty string leaves the choice to the library. */
export interface FileSettings {
  readonly target: string;
  readonly types: ReadonlyMap<string, Chosen<"types">>;
  /** Words, separated by commas. */
  readonly missing: string;
  readonly notMissing: string;
  readonly separator: Chosen<"separator">;
  readonly decimal: Chosen<"decimal">;
  readonly dateOrder: Chosen<"dateOrder">;
  readonly header: Chosen<"header">;
  readonly skipLines: string;
  readonly encoding: string;
}

export interface ModelSettings {
  readonly estimator: Chosen<"estimator">;
  readonly kernel: Chosen<"kernel">;
  readonly C: number;
  /** Until it is set, a table is scaled and LIBSVM text is not. */
  readonly scale?: boolean;
  readonly balanced: boolean;
}

export const DEFAULT_FILE_SETTINGS: FileSettings = {
  target: "",
  types: new Map(),
  missing: "",
  notMissing: "",
  separator: "",
  decimal: "",
  dateOrder: "",
  header: "",
  skipLines: "",
  encoding: "",
};

export const DEFAULT_MODEL_SETTINGS: ModelSettings = { estimator: "", kernel: "rbf", C: 1, balanced: false };

/** Which of the model's controls the estimator takes. */
export function controlsOf(estimator: Chosen<"estimator">): Record<"kernel" | "C" | "balanced", boolean> {
  return {
    kernel: /^(Nu)?SV[CR]$|^$/.test(estimator),
    C: estimator !== "NuSVC" && estimator !== "Perceptron",
    balanced: !estimator.endsWith("SVR"),
  };
}
