// A GPU as a fit, a search or a prediction uses it.

import type { DenseTransform, Device, DeviceRows } from "@svm/kernels/internal";
import { isRecord, type Matrix, type Rule, storedValues } from "@svm/linalg";
import type { HoldsGradient } from "@svm/qp/internal";

/** What `openGpu` of `@svm/gpu` gives. */
export interface Gpu {
  readonly internal: Device<HoldsGradient>;
}

export const GPU: Rule = {
  expected: "what openGpu of @svm/gpu resolves to",
  accepts: (value) => isRecord(value) && isRecord(value.internal) && typeof value.internal.upload === "function",
};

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
  uploaded: UploadedRows | undefined;

  constructor({ internal }: Gpu, signal: AbortSignal | undefined) {
    this.device = internal;
    this.signal = signal;
  }

  async hold(X: Matrix, transform: DenseTransform): Promise<DeviceRows<HoldsGradient>> {
    // Each fit wraps the same values in a checked matrix of its own.
    const [held, values] = [this.uploaded, storedValues(X)];
    if (held?.values === values && held.transform.isSame(transform)) return held.rows;
    this.release();
    this.uploaded = { values, transform, rows: await this.device.upload(transform.reader(X), this.signal) };
    return this.uploaded.rows;
  }

  release(): void {
    this.uploaded?.rows.release();
    this.uploaded = undefined;
  }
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
