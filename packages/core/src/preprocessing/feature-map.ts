import type { Kernel } from "@svm/kernels";
import { checkFinite, fourierMap, nystroemMap, type StationaryKernel } from "@svm/kernels/internal";
import type { DenseMatrix, Matrix } from "@svm/linalg";
import { numberRule, type Rule, type ThreadPool } from "@svm/linalg/internal";
import { saveMatrix } from "../formats/save.js";
import { type Rows, toFittedWidth } from "../models/input.js";
import type { Warning } from "../models/report.js";
import { isWorthThreads, type PoolSource } from "../models/state.js";
import { Step } from "./step.js";

export type FeatureMapState =
  | {
      readonly type: "nystroem";
      readonly width: number;
      readonly kernel: Kernel;
      readonly landmarks: Matrix;
      readonly factor: Float64Array;
    }
  | {
      readonly type: "fourier";
      readonly width: number;
      readonly kernel: StationaryKernel;
      readonly components: number;
      readonly seed: number;
    };

/** Time and memory grow with the square of the components, and Nystroem's fit with their cube. */
export const COMPONENTS: Rule = numberRule(
  "a whole number from 1 to 10000",
  (n) => Number.isInteger(n) && n >= 1 && n <= 10_000,
);

/** A fitted map to features whose dot products approximate a kernel. */
export class FeatureMap extends Step {
  readonly warnings: readonly Warning[];
  readonly inputWidth: number;
  readonly outputWidth: number;
  readonly #state: FeatureMapState;
  readonly #map: (X: Matrix, pool?: ThreadPool) => DenseMatrix;

  constructor(state: FeatureMapState, warnings: readonly Warning[]) {
    super();
    this.warnings = Object.freeze(warnings);
    this.inputWidth = state.width;
    this.outputWidth = state.type === "nystroem" ? state.landmarks.rows : state.components;
    this.#state = state;
    this.#map =
      state.type === "nystroem"
        ? nystroemMap(state.kernel, state.landmarks, state.factor)
        : fourierMap(state.kernel, state.components, state.seed);
    Object.freeze(this);
  }

  transform(X: Rows, pool?: PoolSource): DenseMatrix {
    const rows = toFittedWidth(X, this.inputWidth);
    const features = this.#map(
      rows,
      isWorthThreads(rows.rows, this.outputWidth, this.outputWidth) ? pool?.() : undefined,
    );
    checkFinite(features.data, features.cols);
    return features;
  }

  toJSON(): Record<string, unknown> {
    const state = this.#state;
    const common = { ...state, kernel: structuredClone(state.kernel) };
    return state.type === "fourier"
      ? common
      : { ...common, landmarks: saveMatrix(state.landmarks), factor: Array.from(state.factor) };
  }
}
