// What passes between "Your data" and the worker that holds the file.

export type Goal = "classification" | "regression";

export interface Target {
  readonly name: string;
  /** What the column's values suggest. */
  readonly goal: Goal;
}

export interface FileSummary {
  readonly rows: number;
  readonly features: number;
  readonly targets: Target[];
  readonly preview: { readonly columns: string[]; readonly cells: string[][] };
  readonly warnings: string[];
}

export interface Order {
  readonly target: string;
  readonly goal: Goal;
  readonly kernel: "rbf" | "linear";
  readonly C: number;
  readonly scales: boolean;
  readonly tunes: boolean;
}

export interface Outcome {
  readonly trainRows: number;
  readonly testRows: number;
  readonly score: number;
  readonly options: Readonly<Record<string, unknown>>;
  readonly seconds: number;
  readonly confusion?: { readonly classes: string[]; readonly counts: number[][] };
  readonly residuals?: { readonly rmse: number; readonly pairs: [predicted: number, residual: number][] };
  readonly warnings: string[];
  readonly json: string;
}

export type Request =
  | { readonly kind: "read"; readonly file: File }
  | { readonly kind: "train"; readonly order: Order }
  | { readonly kind: "cancel" };

export type Reply =
  | { readonly kind: "read"; readonly summary: FileSummary }
  | { readonly kind: "progress"; readonly fraction: number }
  | { readonly kind: "trained"; readonly outcome: Outcome }
  | { readonly kind: "cancelled" }
  | { readonly kind: "failed"; readonly message: string };
