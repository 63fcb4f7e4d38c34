import { isStationary, type KernelSource } from "@svm/kernels/internal";
import { type Matrix, Random } from "@svm/linalg";
import { ColumnIndex, forEachRow, largestMagnitude, range } from "@svm/linalg/internal";
import type { Calibration } from "../calibration/calibrate.js";
import type { ModelKind } from "../formulations/formulation.js";
import type { Warning } from "../models/report.js";
import { columnStatistics } from "../preprocessing/column-statistics.js";
import type { TrainedMachine } from "./machine.js";

export const INDEFINITE_KERNEL: Warning = {
  code: "INDEFINITE_KERNEL",
  message:
    "The kernel is not positive semidefinite, so this may be only a local optimum, and it has no duality gap. Prefer rbf.",
};

const CALIBRATION_DOUBTS: Readonly<Record<Exclude<Calibration["basis"], "held-out">, string>> = {
  training:
    "A class has too few rows to calibrate on held-out ones, so the probabilities come from the training rows and may be too sure.",
  "no-signal":
    "On held-out rows the model did no better than chance, so the probabilities are only the classes' shares. Tune C and gamma.",
  unfinished:
    "The fits that calibrate the probabilities did not converge, so those are rough. Scale the features, or raise the limits.",
};

export function machineWarnings(machine: TrainedMachine, kind: ModelKind): Warning[] {
  const warnings = stopWarnings(machine);
  const { calibration, coef, normSquared, dualityGap, epsilon, stopReason } = machine;
  if (calibration && calibration.basis !== "held-out")
    warnings.push({ code: "ROUGH_PROBABILITIES", message: CALIBRATION_DOUBTS[calibration.basis] });
  if (stopReason !== "converged") return warnings;
  if (kind === "regressor" && coef.length === 0) {
    const message = `Every target lies within epsilon = ${epsilon} of one value, so the model is that constant. Lower epsilon.`;
    warnings.push({ code: "CONSTANT_MODEL", message });
  }
  // w is within √(2 × gap) of the optimum, so the optimum may be 0.
  if (kind === "one-class" && Math.abs(normSquared) <= 2 * dualityGap) {
    const message =
      "The rows surround the origin of the kernel's feature space, so w = 0 and the decisions are only noise. Use rbf.";
    warnings.push({ code: "CONSTANT_MODEL", message });
  }
  return warnings;
}

function stopWarnings({ stopReason, precision }: TrainedMachine): Warning[] {
  if (stopReason === "converged") return [];
  if (stopReason === "precision") {
    const remedy = precision === "f32" ? 'Use precision "auto".' : "Scale the features, lower C, or raise tol.";
    return [
      {
        code: "PRECISION_LOSS",
        message: `Rounding in ${precision} is larger than tol, so the model cannot be shown to be optimal. ${remedy}`,
      },
    ];
  }
  const limit = stopReason === "timeLimit" ? "time" : "iteration";
  const message = `The fit stopped at its ${limit} limit, so the model is not optimal. Scale the features, lower C (or raise nu), or raise ${stopReason}.`;
  return [{ code: "NOT_CONVERGED", message }];
}

const SAMPLE_ROWS = 300;
/** A column this many times narrower than another has a ten-thousandth of its say in a kernel. */
const DROWNED = 100;
/** A column that is nearly always zero, such as a rare word's, is narrow without being in other units. */
const COMMON_SHARE = 0.1;

export function scaleWarnings(X: Matrix): Warning[] {
  const sample = X.selectRows(new Random(0).shuffle(range(X.rows)).subarray(0, SAMPLE_ROWS));
  const { columns, deviation } = columnStatistics(sample, new Float64Array(sample.rows).fill(1));
  const index = new ColumnIndex(columns);
  const counts = new Int32Array(columns.length);
  forEachRow(sample, (_row, stored, values) => {
    for (let k = 0; k < values.length; k++) if (values[k] !== 0) counts[index.positionOf(stored[k])]++;
  });
  const common = range(columns.length).filter((k) => deviation[k] > 0 && counts[k] >= COMMON_SHARE * sample.rows);
  if (common.length === 0) return [];
  const widest = deviation.reduce((best, value, k) => (value > deviation[best] ? k : best), 0);
  const narrowest = common.reduce((best, k) => (deviation[k] < deviation[best] ? k : best));
  const ratio = deviation[widest] / deviation[narrowest];
  if (ratio <= DROWNED) return [];
  const found = `Column ${columns[widest]} varies about ${Number(ratio.toPrecision(2))} times as much as column ${columns[narrowest]} (counting from 0)`;
  return [
    {
      code: "UNSCALED_FEATURES",
      message: `${found}, and so outweighs it. Scale the features: StandardScaler, or --scale standard.`,
    },
  ];
}

/** Below this, exp(−γ·distance) is 1 to eight digits for every pair of rows. */
const FLAT = 1e-8;

/** gamma "scale" does this to a column with a large offset, since it takes the variance of all entries together. */
export function flatKernelWarnings(source: KernelSource): Warning[] {
  if (source.kind !== "built-in" || !("gamma" in source.kernel) || !isStationary(source.kernel)) return [];
  const { type, gamma } = source.kernel;
  const norm = largestMagnitude(source.rows.norms);
  if (norm === 0 || gamma * (type === "exponential" ? Math.sqrt(norm) : norm) >= FLAT) return [];
  const message = `With gamma = ${Number(gamma.toPrecision(2))} the kernel can hardly tell any two rows apart. Scale the features, or raise gamma.`;
  return [{ code: "FLAT_KERNEL", message }];
}
