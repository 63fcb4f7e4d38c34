// A model's decisions, worked out on a GPU. Each function gives `undefined` where they are better left to the CPU.

import type { Device, DeviceRows, RuntimeSource } from "@svm/kernels/internal";
import { ColumnTransform, DenseTransform } from "@svm/kernels/internal";
import type { Matrix } from "@svm/linalg";
import { allocate, range } from "@svm/linalg";
import type { DecisionState } from "../state/state.js";
import type { GpuState } from "./gpu-decider.js";
import { GpuDecider } from "./gpu-decider.js";

/** The table is held whole. Larger ones have so many pairs of classes that their sums, not the kernel, are the work. */
const MOST_DECISIONS = 2 ** 27;
/** The values of the input that are on the device at one time. */
const BATCH_VALUES = 2 ** 24;

/** The linear kernel has its weights, which leave a GPU nothing to do. */
function suitsGpu(state: DecisionState, rows: Matrix): state is GpuState {
  const decisions = rows.rows * state.machines.length;
  const hasSums = state.form === "kernel" && state.supportVectors.rows > 0 && "gamma" in state.kernel;
  return hasSums && decisions > 0 && decisions <= MOST_DECISIONS;
}

/** Uploads the support vectors and the rows, which have been through the model's steps. */
export async function decideOnGpu(
  state: DecisionState,
  runtime: RuntimeSource,
  rows: Matrix,
  device: Device,
  signal: AbortSignal | undefined,
): Promise<Float64Array | undefined> {
  if (!suitsGpu(state, rows)) return undefined;
  const { kernel, supportVectors, machines } = state;
  const transform = new DenseTransform(new ColumnTransform(kernel, supportVectors), supportVectors, kernel);
  const held = await device.upload(transform.reader(supportVectors), signal);
  let decider: GpuDecider | undefined;
  try {
    decider = await GpuDecider.open(state, runtime, { rows: held, places: range(supportVectors.rows) }, signal);
    if (!decider) return undefined;
    const table = allocate(rows.rows * machines.length, `A table of ${rows.rows}×${machines.length} decisions`);
    const all = range(rows.rows);
    const size = Math.ceil(BATCH_VALUES / (transform.width + 8));
    for (let first = 0; first < rows.rows; first += size) {
      const batch = rows.rows <= size ? rows : rows.selectRows(all.subarray(first, first + size));
      const input = await device.upload(transform.reader(batch), signal);
      const out = table.subarray(first * machines.length, (first + batch.rows) * machines.length);
      await decider.decide(batch, input, range(batch.rows), out).finally(input.release);
    }
    return table;
  } finally {
    decider?.release();
    held.release();
  }
}

/** Uploads nothing: the model was just fitted on `training`, and `rows` are those at `places` among them. */
export async function decideAmongTraining(
  state: DecisionState,
  runtime: RuntimeSource,
  { rows, places }: { readonly rows: Matrix; readonly places: Int32Array },
  training: DeviceRows,
  signal: AbortSignal | undefined,
): Promise<Float64Array | undefined> {
  if (!suitsGpu(state, rows)) return undefined;
  const decider = await GpuDecider.open(state, runtime, { rows: training, places: state.supportIndices }, signal);
  if (!decider) return undefined;
  const table = new Float64Array(rows.rows * state.machines.length);
  await decider.decide(rows, training, places, table).finally(() => decider.release());
  return table;
}
