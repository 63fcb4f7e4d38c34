// Two-class models that were fitted on the same rows, as one model that holds each support vector and each column once.

import { ColumnIndex, type Matrix } from "@svm/linalg";
import type { DualHyperplane, FittedKernelMachine } from "./machine.js";
import { combineReports, withoutFigures } from "./report.js";
import { type DualState, isLinear, type LinearState, type ModelState } from "./state.js";

type Fitted = DualState | LinearState;
type AnyMachine = Partial<DualHyperplane & FittedKernelMachine>;

function union(lists: readonly Int32Array[]): ColumnIndex {
  const all = new Set<number>();
  for (const list of lists) for (const entry of list) all.add(entry);
  return new ColumnIndex(Int32Array.from(all).sort());
}

/** `undefined` stands for a machine that always says yes. At least one of the others must be there. */
export function joinMachines(parts: readonly (Fitted | undefined)[], X: Matrix, seconds: number): ModelState {
  const fitted = parts.filter((part) => part !== undefined);
  const [first] = fitted;
  const rowsOf = (part?: Fitted): Int32Array =>
    part && "supportIndices" in part ? part.supportIndices : new Int32Array(0);
  const columnsOf = (part?: Fitted): Int32Array => (part && isLinear(part) ? part.form.columns : new Int32Array(0));
  const [rows, columns] = [union(fitted.map(rowsOf)), union(fitted.map(columnsOf))];
  const machines = parts.map((part) => {
    const machine: AnyMachine = part ? part.machines[0] : alwaysYes(first.machines[0]);
    const weights = isLinear(first) ? new Float64Array(columns.columns.length) : undefined;
    if (weights)
      for (const [k, column] of columnsOf(part).entries())
        weights[columns.positionOf(column)] = machine.weights?.[k] ?? 0;
    const support = machine.support?.map((k) => rows.positionOf(rowsOf(part)[k]));
    return { ...machine, ...(weights && { weights }), ...(support && { support }) };
  });
  return {
    ...first,
    machines,
    report: combineReports(
      fitted.map(({ report }) => report),
      seconds,
    ),
    ...("supportIndices" in first && { supportIndices: rows.columns, rowWeights: null }),
    ...("supportVectors" in first && { supportVectors: X.selectRows(rows.columns) }),
    ...("precision" in first && {
      precision: fitted.some((part) => "precision" in part && part.precision === "f64") ? "f64" : "f32",
    }),
    ...(isLinear(first) && { form: { ...first.form, columns: columns.columns } }),
  } as ModelState;
}

function alwaysYes(like: AnyMachine): AnyMachine {
  return {
    ...like,
    ...(like.support && { support: new Int32Array(0), coef: new Float64Array(0) }),
    ...{ intercept: 1, normSquared: 0, sigmoid: like.sigmoid ? { slope: 10, offset: 0 } : null },
    report: like.report && { ...withoutFigures(like.report), converged: true, stopReason: "converged" },
  };
}
