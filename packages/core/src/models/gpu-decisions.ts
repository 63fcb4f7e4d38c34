// A model's decisions, worked out on a GPU. They are handed to a copy of the model, so that votes, probabilities and
// thresholds have one implementation.

import { ColumnTransform, type DeviceRows, OUTLYING_NORM, pairFunctionOf, rowReader } from "@svm/kernels/internal";
import { allocate, largestMagnitude, type Matrix, range } from "@svm/linalg";
import { awaited, type Steps } from "@svm/qp/internal";
import type { GpuSession } from "../runtime/gpu.js";
import { coefficientsOf, createDecider } from "./decisions.js";
import { type FittedModel, internalsOf, prepareInput } from "./fitted-model.js";
import type { Rows } from "./input.js";
import type { ModelState, RuntimeSource } from "./state.js";

/** The table is held whole. Larger ones have so many pairs of classes that their sums, not the kernel, are the work. */
const MOST_DECISIONS = 2 ** 27;
/** The values of the input that are on the device at one time. */
const BATCH_VALUES = 2 ** 24;
/** This many support vectors are also decided on the CPU, and must agree to this share of their decisions' range. */
const [SAMPLE_ROWS, AGREEMENT] = [32, 1e-4];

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

/** A model's support vectors among rows that the device holds. */
interface Vectors {
  readonly rows: DeviceRows;
  readonly places: Int32Array;
}

class GpuDecider {
  readonly #state: ModelState;
  readonly #vectors: Vectors;
  readonly #kernel: ReturnType<DeviceRows["openKernel"]>;
  readonly #coefficients: ReturnType<typeof coefficientsOf>;
  readonly #onCpu: ReturnType<typeof createDecider>;

  constructor(state: GpuState, runtime: RuntimeSource, vectors: Vectors, signal: AbortSignal | undefined) {
    this.#state = state;
    this.#vectors = vectors;
    this.#kernel = vectors.rows.openKernel(pairFunctionOf(state.kernel), signal);
    this.#coefficients = coefficientsOf(state.machines, vectors.places.length);
    this.#onCpu = createDecider(state, runtime);
  }

  /** Whether float32 is exact enough for this model on this device. */
  async agreesWithCpu(supportVectors: Matrix): Promise<boolean> {
    const [{ rows, places }, outputs] = [this.#vectors, this.#state.machines.length];
    const count = Math.min(SAMPLE_ROWS, places.length);
    const sample = range(count).map((k) => Math.floor((k * places.length) / count));
    const found = new Float64Array(count * outputs);
    await this.#evaluate(
      rows,
      sample.map((k) => places[k]),
      found,
    );
    const expected = this.#onCpu(supportVectors.selectRows(sample));
    return range(outputs).every((output) => {
      const places = range(count).map((k) => k * outputs + output);
      const own = Float64Array.from(places, (at) => expected[at]).sort();
      return places.every((at) => Math.abs(found[at] - expected[at]) <= AGREEMENT * (own[count - 1] - own[0]));
    });
  }

  /** Row k of `X` is row `places[k]` of `input`. Rows far outside the support vectors go to the CPU, which has float64. */
  async decide(X: Matrix, input: DeviceRows, places: Int32Array, out: Float64Array): Promise<void> {
    await this.#evaluate(input, places, out);
    const [vectors, outputs] = [this.#vectors, this.#state.machines.length];
    const limit = OUTLYING_NORM * largestMagnitude(Float64Array.from(vectors.places, (k) => vectors.rows.norms[k]));
    const left = range(X.rows).filter((k) => !(input.norms[places[k]] <= limit && Number.isFinite(out[k * outputs])));
    const redone = this.#onCpu(X.selectRows(left));
    for (const [at, k] of left.entries()) out.set(redone.subarray(at * outputs, (at + 1) * outputs), k * outputs);
  }

  release(): void {
    this.#kernel.release();
  }

  async #evaluate(input: DeviceRows, places: Int32Array, out: Float64Array): Promise<void> {
    const { weights, offsets } = this.#coefficients;
    await this.#kernel.evaluate(input, places, this.#vectors.places, weights, out);
    for (let at = 0; at < out.length; at++) out[at] += offsets[at % offsets.length];
  }
}

type GpuState = Extract<ModelState, { supportVectors: Matrix }> & {
  readonly kernel: Parameters<typeof pairFunctionOf>[0];
};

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
  const transform = new ColumnTransform(kernel, supportVectors);
  const held = await device.upload(rowReader(transform, supportVectors), signal);
  const decider = new GpuDecider(state, runtime, { rows: held, places: range(supportVectors.rows) }, signal);
  try {
    if (!(await decider.agreesWithCpu(supportVectors))) return model;
    const table = allocate(rows.rows * machines.length, `A table of ${rows.rows}×${machines.length} decisions`);
    const [all, size] = [range(rows.rows), Math.ceil(BATCH_VALUES / (transform.origin.length + 8))];
    for (let first = 0; first < rows.rows; first += size) {
      const batch = rows.rows <= size ? rows : rows.selectRows(all.subarray(first, first + size));
      const input = await device.upload(rowReader(transform, batch), signal);
      const out = table.subarray(first * machines.length, (first + batch.rows) * machines.length);
      await decider.decide(batch, input, range(batch.rows), out).finally(input.release);
    }
    return withDecisions(model, X, rows, table);
  } finally {
    decider.release();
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
  const decider = new GpuDecider(state, runtime, { rows, places: state.supportIndices }, session.signal);
  try {
    if (!(yield* awaited(decider.agreesWithCpu(state.supportVectors)))) return model;
    const table = new Float64Array(X.rows * state.machines.length);
    yield decider.decide(X, rows, places, table);
    return withDecisions(model, X, X, table);
  } finally {
    decider.release();
  }
}
