// A GPU as a fit or a search uses it.

import type { DenseTransform, Device, DeviceRows } from "@svm/kernels/internal";
import type { Warning } from "@svm/linalg";
import { isRecord, type Matrix, storedValues } from "@svm/linalg";
import type { DeviceHandle, FittedModel } from "@svm/model/internal";
import { decideAmongTraining } from "@svm/model/internal";
import type { HoldsGradient } from "@svm/qp/internal";

/** What `openGpu` of `@svm/gpu` gives. */
export type Gpu = DeviceHandle<HoldsGradient>;

interface UploadedRows {
  readonly values: Float64Array;
  readonly transform: DenseTransform;
  readonly rows: DeviceRows<HoldsGradient>;
}

/** One call's use of a GPU. Its fits on one matrix, such as a search's, share one upload. */
export class GpuSession {
  readonly device: Device<HoldsGradient>;
  readonly signal: AbortSignal | undefined;
  /** The training rows that the device holds. */
  #uploaded: UploadedRows | undefined;

  constructor({ internal }: Gpu, signal: AbortSignal | undefined) {
    this.device = internal;
    this.signal = signal;
  }

  async hold(X: Matrix, transform: DenseTransform): Promise<DeviceRows<HoldsGradient>> {
    // Each fit wraps the same values in a checked matrix of its own.
    const held = this.#uploaded;
    const values = storedValues(X);
    if (held?.values === values && held.transform.isSame(transform)) return held.rows;
    this.release();
    this.#uploaded = { values, transform, rows: await this.device.upload(transform.reader(X), this.signal) };
    return this.#uploaded.rows;
  }

  /** The decisions of a model that was just fitted here, for the training rows at `places`. None if the CPU is to do it. */
  async decideHeldOut(
    { state, runtime }: FittedModel,
    rows: Matrix,
    places: Int32Array,
  ): Promise<Float64Array | undefined> {
    if (!this.#uploaded || state.report.backend !== "gpu") return undefined;
    return decideAmongTraining(state, runtime, { rows, places }, this.#uploaded.rows, this.signal);
  }

  release(): void {
    this.#uploaded?.rows.release();
    this.#uploaded = undefined;
  }
}

/** Says why these options leave a GPU nothing to do, if they do. */
export function gpuNotUsed(options: object): Warning | undefined {
  const reason = reasonAgainstGpu({ ...options });
  return reason === undefined
    ? undefined
    : { code: "GPU_NOT_USED", message: `The fit ran on the CPU, because ${reason}.` };
}

function reasonAgainstGpu({ kernel, precision, solver, C }: Readonly<Record<string, unknown>>): string | undefined {
  if (kernel === undefined) return "a linear estimator has no kernel values for a GPU to compute";
  if (typeof kernel === "function" || kernel === "precomputed" || (isRecord(kernel) && "kernels" in kernel))
    return "a GPU computes only the built-in kernels, one at a time";
  if (C === Infinity) return "a hard margin needs float64, which a GPU lacks";
  if (solver === "active-set") return "the active-set solver needs float64, which a GPU lacks";
  if (precision === "f64") return "the options ask for float64, which a GPU lacks";
  return undefined;
}

/** Lends `use` a session, if there is a GPU. */
export async function withGpu<Result>(
  gpu: Gpu | undefined,
  signal: AbortSignal | undefined,
  use: (session: GpuSession | undefined) => Promise<Result>,
): Promise<Result> {
  const session = gpu && new GpuSession(gpu, signal);
  try {
    return await use(session);
  } finally {
    session?.release();
  }
}
