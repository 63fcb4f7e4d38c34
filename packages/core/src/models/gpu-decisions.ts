// A model's decisions, worked out on a GPU. They are handed to a copy of the model, so that votes, probabilities and
// thresholds have one implementation.

import { ColumnTransform, DenseTransform } from "@svm/kernels/internal";
import { allocate, type Matrix, range } from "@svm/linalg";
import { awaited, type Steps } from "@svm/qp/internal";
import type { GpuSession } from "../runtime/gpu.js";
import { type FittedModel, internalsOf, prepareInput } from "./fitted-model.js";
import { GpuDecider, type GpuState } from "./gpu-decider.js";
import type { Rows } from "./input.js";
import type { ModelState } from "./state.js";

/** The table is held whole. Larger ones have so many pairs of classes that their sums, not the kernel, are the work. */
const MOST_DECISIONS = 2 ** 27;
/** The values of the input that are on the device at one time. */
const BATCH_VALUES = 2 ** 24;

/** A copy of the model that looks up its decisions for this very `X`, which must not change while the copy is used. */
function withDecisions<Fitted extends FittedModel>(model: Fitted, X: Rows, rows: Matrix, table: Float64Array): Fitted {
  const { state, runtime } = internalsOf(model);
  const outputs = state.machines.length;
  abstract class Decided extends (model.constructor as typeof FittedModel) {
    protected override prepare(given: Rows): Matrix {
      return this === copy && given === X ? rows : super.prepare(given);
    }

    protected override decide(given: Matrix, run?: Int32Array): Float64Array {
      if (this !== copy || given !== rows) return super.decide(given, run);
      return run ? table.slice(run[0] * outputs, (run[0] + run.length) * outputs) : table.slice();
    }
  }
  const copy: FittedModel = Reflect.construct(Decided, [state, runtime]);
  return copy as Fitted;
}

/** The linear kernel has its weights, which leave a GPU nothing to do. */
function suitsGpu(state: ModelState): state is GpuState {
  return "supportVectors" in state && state.supportVectors.rows > 0 && "gamma" in state.kernel;
}

function fitsTable({ rows }: Matrix, { machines }: ModelState): boolean {
  return rows * machines.length > 0 && rows * machines.length <= MOST_DECISIONS;
}

/** `model`, with its decisions for `X` ready. Where the GPU cannot give them, they are left to the model. */
export async function decidedModel<Fitted extends FittedModel>(
  model: Fitted,
  X: Rows,
  { device, signal }: GpuSession,
): Promise<Fitted> {
  const { state, runtime } = internalsOf<ModelState>(model);
  if (!suitsGpu(state)) return model;
  const rows = prepareInput(state, X, runtime);
  if (!fitsTable(rows, state)) return model;
  const { kernel, supportVectors, machines } = state;
  const transform = new DenseTransform(new ColumnTransform(kernel, supportVectors), supportVectors, kernel);
  const held = await device.upload(transform.reader(supportVectors), signal);
  let decider: GpuDecider | undefined;
  try {
    decider = await GpuDecider.open(state, runtime, { rows: held, places: range(supportVectors.rows) }, signal);
    if (!decider) return model;
    const table = allocate(rows.rows * machines.length, `A table of ${rows.rows}×${machines.length} decisions`);
    const [all, size] = [range(rows.rows), Math.ceil(BATCH_VALUES / (transform.width + 8))];
    for (let first = 0; first < rows.rows; first += size) {
      const batch = rows.rows <= size ? rows : rows.selectRows(all.subarray(first, first + size));
      const input = await device.upload(transform.reader(batch), signal);
      const out = table.subarray(first * machines.length, (first + batch.rows) * machines.length);
      await decider.decide(batch, input, range(batch.rows), out).finally(input.release);
    }
    return withDecisions(model, X, rows, table);
  } finally {
    decider?.release();
    held.release();
  }
}

/**
 * The same with nothing uploaded, for a model that was just fitted in this session. `X` is the training rows at
 * `places`, which had weight 0.
 */
export function* heldOutModel<Fitted extends FittedModel>(
  model: Fitted,
  X: Matrix,
  places: Int32Array,
  session: GpuSession | undefined,
): Steps<Fitted> {
  const { state, runtime } = internalsOf<ModelState>(model);
  if (!session?.uploaded || model.report.backend !== "gpu" || !suitsGpu(state) || !fitsTable(X, state)) return model;
  const { rows } = session.uploaded;
  const decider = yield* awaited(
    GpuDecider.open(state, runtime, { rows, places: state.supportIndices }, session.signal),
  );
  if (!decider) return model;
  try {
    const table = new Float64Array(X.rows * state.machines.length);
    yield decider.decide(X, rows, places, table);
    return withDecisions(model, X, X, table);
  } finally {
    decider.release();
  }
}
