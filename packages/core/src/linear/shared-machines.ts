// The classes of a one-vs-rest fit, on several threads. Each thread claims the next class, and a worker leaves its machine in
// shared memory. A machine is the same on any thread, so the caller fits again whatever a worker does not deliver.
//
//     control    the next class to claim, then each class's status, then the length of each class's JSON
//     numbers    for each class: its weights, and then its dual coefficients
//     texts      for each class: the rest of its machine, as JSON

import type { BackendName } from "@svm/kernels/internal";
import { CsrMatrix, DenseMatrix, type Matrix, storedValues, toMatrix } from "@svm/linalg";
import { textDecoder, textEncoder } from "@svm/linalg/internal";
import { Design } from "@svm/linear/internal";
import { availableThreads, canShareWork, MAX_THREADS } from "@svm/model/internal";
import { linearBackendOf } from "../runtime/runtime.js";
import { WORKERS } from "../runtime/workers.js";
import { now } from "../training/progress.js";
import type { LinearMachine } from "./assemble.js";
import { fitMachine, type LinearJob } from "./machine.js";

export interface MachinesRequest {
  readonly kind: "linear-machines";
  readonly job: LinearJob;
  readonly X: Matrix;
  readonly backend: BackendName;
  readonly count: number;
  readonly control: Int32Array;
  readonly numbers: Float64Array;
  readonly texts: Uint8Array;
}

const PENDING = 0;
const DELIVERED = 1;
const FAILED = 2;
const TEXT_BYTES = 4096;
/** Classes × stored values. Less work than this is over before a worker has started. */
const LEAST_WORK = 5e6;
/** Each thread copies the rows, and each machine waits in shared memory. Neither may take more bytes than this. */
const MAX_SHARED_BYTES = 2 ** 30;
/** A worker may have died. The caller waits for it this many times as long as the fit has taken, and a little more. */
const WAIT_RATIO = 2;
const WAIT_MS = 1000;

function shared<Values extends Int32Array | Float64Array>(values: Values): Values {
  const copy: Values = Reflect.construct(values.constructor, [new SharedArrayBuffer(values.byteLength)]);
  copy.set(values);
  return copy;
}

export class SharedMachines {
  readonly #request: MachinesRequest;
  readonly #design: Design;
  readonly #started = now();

  private constructor(request: MachinesRequest, design: Design) {
    this.#request = request;
    this.#design = design;
  }

  /** How many workers would pay. */
  static workersFor(X: Matrix, count: number, threads = availableThreads()): number {
    const { length } = storedValues(X);
    const slots = count * (Math.min(X.cols, length) + X.rows);
    if (count * length < LEAST_WORK || 8 * slots > MAX_SHARED_BYTES || !canShareWork()) return 0;
    return Math.max(Math.min(threads, count, MAX_THREADS, 1 + Math.floor(MAX_SHARED_BYTES / (12 * length))) - 1, 0);
  }

  static start(job: LinearJob, X: Matrix, design: Design, count: number, workers: number): SharedMachines {
    const values = storedValues(X);
    const slots = count * (design.width + X.rows);
    const request: MachinesRequest = {
      kind: "linear-machines",
      job,
      count,
      backend: design.loops.backend,
      X:
        X instanceof CsrMatrix
          ? new CsrMatrix(X.rows, X.cols, X.indptr, shared(X.indices), shared(values))
          : new DenseMatrix(X.rows, X.cols, shared(values)),
      control: shared(new Int32Array(1 + 2 * count)),
      numbers: new Float64Array(new SharedArrayBuffer(8 * slots)),
      texts: new Uint8Array(new SharedArrayBuffer(count * TEXT_BYTES)),
    };
    for (const worker of WORKERS.start(workers)) worker.send(request);
    return new SharedMachines(request, design);
  }

  /** The next class that no thread has, or one past the last. */
  claim(): number {
    return Atomics.add(this.#request.control, 0, 1);
  }

  /** No more classes are claimed. */
  close(): void {
    Atomics.store(this.#request.control, 0, this.#request.count);
  }

  /** A worker's machine, if it is there or `waits` and it comes in time. */
  take(index: number, waits: boolean): LinearMachine | undefined {
    const { control, numbers, texts, count } = this.#request;
    if (waits) Atomics.wait(control, 1 + index, PENDING, WAIT_RATIO * (now() - this.#started) + WAIT_MS);
    if (Atomics.load(control, 1 + index) !== DELIVERED) return undefined;
    const { rows, width } = this.#design;
    const text = texts.slice(index * TEXT_BYTES, index * TEXT_BYTES + control[1 + count + index]);
    const { hasDual, ...rest } = JSON.parse(textDecoder().decode(text));
    const start = index * (width + rows);
    const weights = numbers.subarray(start, start + width);
    return { ...rest, weights, dualCoef: hasDual ? numbers.subarray(start + width, start + width + rows) : undefined };
  }
}

/** A worker's part. */
export function serveMachines({ job, X, backend, count, control, numbers, texts }: MachinesRequest): void {
  if (Atomics.load(control, 0) >= count) return;
  const design = new Design(toMatrix(X), job.solver.intercept === "free", job.weights, linearBackendOf(backend, 1));
  const deliver = (index: number): boolean => {
    const { weights, dualCoef, ...rest } = fitMachine(job, design, index);
    const text = textEncoder().encode(JSON.stringify({ ...rest, hasDual: dualCoef !== undefined }));
    const figures = [rest.intercept, rest.report.primalObjective ?? 0, rest.report.dualObjective ?? 0];
    if (text.length > TEXT_BYTES || !figures.every(Number.isFinite)) return false;
    const start = index * (design.width + design.rows);
    numbers.set(weights, start);
    numbers.set(dualCoef ?? [], start + design.width);
    texts.set(text, index * TEXT_BYTES);
    control[1 + count + index] = text.length;
    return true;
  };
  design.use(() => {
    for (let index = Atomics.add(control, 0, 1); index < count; index = Atomics.add(control, 0, 1)) {
      let status = FAILED;
      try {
        if (now() < job.deadline && deliver(index)) status = DELIVERED;
      } catch {
        // The caller fits this class itself, and meets the same error where it can be thrown.
      }
      Atomics.store(control, 1 + index, status);
      Atomics.notify(control, 1 + index);
    }
  });
}
