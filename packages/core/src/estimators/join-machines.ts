// Two-class models that were fitted on the same rows, as one model that holds each support vector and each column once.

import { ColumnIndex, type Matrix, range } from "@svm/linalg";
import type { Machine } from "@svm/model";
import { Machines } from "@svm/model";
import type { DecisionState } from "@svm/model/internal";
import { combineReports, NO_COEFFICIENTS, withoutFigures } from "@svm/model/internal";

function union(lists: readonly Int32Array[]): ColumnIndex {
  const all = new Set<number>();
  for (const list of lists) for (const entry of list) all.add(entry);
  return new ColumnIndex(Int32Array.from(all).sort());
}

/** `undefined` stands for a machine that always says yes. At least one of the others must be there. */
export function joinMachines(parts: readonly (DecisionState | undefined)[], X: Matrix, seconds: number): DecisionState {
  const fitted = parts.filter((part) => part !== undefined);
  const [first] = fitted;
  const columnsOf = (part: DecisionState): Int32Array => (part.form === "linear" ? part.weightColumns : range(0));
  const rows = union(fitted.map(({ supportIndices }) => supportIndices));
  const columns = union(fitted.map(columnsOf));
  const machines = parts.map((part): Machine => {
    const machine = (part ?? first).machines.at(0);
    const weights = machine.weights && new Float64Array(columns.columns.length);
    if (!part) return alwaysYes({ ...machine, weights });
    if (weights)
      for (const [k, column] of columnsOf(part).entries())
        weights[columns.positionOf(column)] = machine.weights?.[k] ?? 0;
    return { ...machine, weights, support: machine.support.map((k) => rows.positionOf(part.supportIndices[k])) };
  });
  const reports = fitted.map(({ report }) => report);
  return {
    ...first,
    machines: Machines.from(machines),
    report: combineReports(reports, seconds),
    supportIndices: rows.columns,
    rowWeights: null,
    precision: fitted.some(({ precision }) => precision === "f64") ? "f64" : "f32",
    ...(first.form === "kernel" && { supportVectors: X.selectRows(rows.columns) }),
    ...(first.form === "linear" && { weightColumns: columns.columns }),
  };
}

function alwaysYes(like: Machine): Machine {
  return {
    ...like,
    ...NO_COEFFICIENTS,
    intercept: 1,
    normSquared: 0,
    sigmoid: like.sigmoid && { slope: 10, offset: 0 },
    report: { ...withoutFigures(like.report), converged: true, stopReason: "converged" },
  };
}
