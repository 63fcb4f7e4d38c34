// A kernel model's sums on a GPU, where float32 can be shown to be enough.

import type { BuiltInKernel } from "@svm/kernels";
import type { RuntimeSource } from "@svm/kernels/internal";
import {
  type Coefficients,
  type DeviceKernel,
  type DeviceRows,
  isStationary,
  OUTLYING_NORM,
  pairFunctionOf,
} from "@svm/kernels/internal";
import { firstNonFinite, largestMagnitude, type Matrix, range } from "@svm/linalg";
import { pick } from "@svm/linalg/internal";
import type { KernelState } from "../state/state.js";
import { coefficientsOf, createDecider, type Decider } from "./decisions.js";

export type GpuState = KernelState & { readonly kernel: BuiltInKernel };

/** A model's support vectors among rows that the device holds. */
interface Vectors {
  readonly rows: DeviceRows;
  readonly places: Int32Array;
}

/** This many support vectors are also decided on the CPU. */
const SAMPLE_ROWS = 32;
/** They must agree to this share of their decisions' range. */
const AGREEMENT = 1e-4;

export class GpuDecider {
  readonly #vectors: Vectors;
  readonly #kernel: DeviceKernel;
  readonly #coefficients: Coefficients;
  readonly #onCpu: Decider;

  /** None if float32 is not exact enough for this model on this device. */
  static async open(
    state: GpuState,
    runtime: RuntimeSource,
    vectors: Vectors,
    signal: AbortSignal | undefined,
  ): Promise<GpuDecider | undefined> {
    const kernel = await vectors.rows.openKernel(pairFunctionOf(state.kernel), signal);
    const decider = new GpuDecider(state, runtime, vectors, kernel);
    let agrees = false;
    try {
      agrees = await decider.#agreesWithCpu(state);
      return agrees ? decider : undefined;
    } finally {
      if (!agrees) decider.release();
    }
  }

  private constructor(state: GpuState, runtime: RuntimeSource, vectors: Vectors, kernel: DeviceKernel) {
    this.#vectors = vectors;
    this.#kernel = kernel;
    this.#coefficients = coefficientsOf(state);
    this.#onCpu = createDecider(state, runtime);
  }

  /** Row k of `X` is row `places[k]` of `input`. Rows far outside the support vectors go to the CPU, which has float64. */
  async decide(X: Matrix, input: DeviceRows, places: Int32Array, out: Float64Array): Promise<void> {
    await this.#evaluate(input, places, out);
    const vectors = this.#vectors;
    const outputs = this.#coefficients.offsets.length;
    const limit = OUTLYING_NORM * largestMagnitude(Float64Array.from(vectors.places, (k) => vectors.rows.norms[k]));
    const own = (k: number): Float64Array => out.subarray(k * outputs, (k + 1) * outputs);
    const isAllFinite = firstNonFinite(out) < 0;
    const left = range(X.rows).filter(
      (k) => !(input.norms[places[k]] <= limit && (isAllFinite || firstNonFinite(own(k)) < 0)),
    );
    const redone = this.#onCpu(X.selectRows(left));
    for (const [at, k] of left.entries()) own(k).set(redone.subarray(at * outputs, (at + 1) * outputs));
  }

  release(): void {
    this.#kernel.release();
  }

  async #agreesWithCpu({ supportVectors, kernel }: GpuState): Promise<boolean> {
    const { rows, places } = this.#vectors;
    const outputs = this.#coefficients.offsets.length;
    const count = Math.min(SAMPLE_ROWS, places.length);
    const sample = range(count).map((k) => Math.floor((k * places.length) / count));
    const found = new Float64Array(count * outputs);
    await this.#evaluate(rows, pick(places, sample), found);
    const expected = this.#onCpu(supportVectors.selectRows(sample));
    for (let output = 0; output < outputs; output++) {
      // Far from every vector, a stationary kernel's decision is the intercept.
      const first = isStationary(kernel) ? this.#coefficients.offsets[output] : expected[output];
      let least = first;
      let most = first;
      let worst = 0;
      for (let at = output; at < found.length; at += outputs) {
        least = Math.min(least, expected[at]);
        most = Math.max(most, expected[at]);
        worst = Math.max(worst, Math.abs(found[at] - expected[at]));
      }
      if (!(worst <= AGREEMENT * (most - least))) return false;
    }
    return true;
  }

  async #evaluate(input: DeviceRows, places: Int32Array, out: Float64Array): Promise<void> {
    const { weights, offsets } = this.#coefficients;
    await this.#kernel.evaluate(input, places, this.#vectors.places, weights, out);
    for (let at = 0; at < out.length; at++) out[at] += offsets[at % offsets.length];
  }
}
