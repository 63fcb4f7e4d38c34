// Checks the shape of what is read from Redis. The estimator checks the options and matrices themselves.

import { types } from "node:util";
import { deserialize } from "node:v8";
import type { FitOutcome, JobData, SearchData, SearchTask } from "./protocol.js";
import { hashOf } from "./serialization.js";

/** Any value as an object, so that a missing field reads as `undefined`. */
const fieldsOf = (value: unknown): Readonly<Record<string, unknown>> => Object(value);

const isListOf = (value: unknown, accepts: (entry: unknown) => boolean): value is unknown[] =>
  Array.isArray(value) && value.length > 0 && value.every(accepts);

function tryDeserialize(bytes: Buffer): unknown {
  try {
    return deserialize(bytes);
  } catch {
    return undefined;
  }
}

/** The task in a job. Throws the reason if the job is invalid. */
export function readTask(id: string | undefined, job: JobData): SearchTask {
  const isJob =
    [job?.dataId, job?.dataHash, job?.task].every((text) => typeof text === "string") &&
    [job.dataParts, job.keepMs].every((count) => Number.isSafeInteger(count) && count > 0);
  if (!isJob) throw new Error("the job is not a task of a search");
  const task = tryDeserialize(Buffer.from(job.task, "base64"));
  if (hashOf([job.dataId, task]) !== id) throw new Error("the task does not match its hash");
  const { recipe, fold, path, output } = fieldsOf(task);
  const isTask =
    isListOf(recipe, (step) => typeof fieldsOf(step).name === "string" && typeof fieldsOf(step).options === "object") &&
    Number.isSafeInteger(fold) &&
    (fold as number) >= 0 &&
    (path === null || isListOf(path, (C) => typeof C === "number")) &&
    ["predictions", "decisions", "probabilities"].includes(output as string);
  if (!isTask) throw new Error("the task is malformed");
  return task as SearchTask;
}

/** Moves the typed arrays among an object's fields to shared memory, so that sending them to a thread copies nothing. */
function share(fields: object): object {
  for (const [name, view] of Object.entries(fields)) {
    if (!ArrayBuffer.isView(view)) continue;
    const memory = new SharedArrayBuffer(view.byteLength);
    new Uint8Array(memory).set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
    Reflect.set(fields, name, Reflect.construct(view.constructor, [memory]));
  }
  return fields;
}

/** A search's data. Throws the reason if it is invalid. */
export function readData(bytes: Buffer): SearchData {
  const data = fieldsOf(tryDeserialize(bytes));
  const { rows, y, weights, foldOf, listed, splitting } = data;
  const count = Array.isArray(rows) ? rows.length : fieldsOf(share(fieldsOf(rows))).rows;
  const isData =
    Array.isArray(y) &&
    types.isFloat64Array(weights) &&
    types.isInt32Array(foldOf) &&
    [y, weights, foldOf].every(({ length }) => length === count) &&
    typeof splitting === "object" &&
    (listed === undefined ||
      isListOf(listed, (fold) => [fieldsOf(fold).train, fieldsOf(fold).test].every(types.isInt32Array)));
  if (!isData) throw new Error("the data is malformed");
  return share(data) as SearchData;
}

/** A task's outcomes, or `undefined` unless there is one for each fit, with a value for each held-out row. */
export function readOutcomes(bytes: Buffer, fits: number, heldOut: number): FitOutcome[] | undefined {
  const isOutcome = (outcome: unknown): boolean => {
    const { error, values, converged, warnings } = fieldsOf(outcome);
    if (error) return typeof fieldsOf(error).code === "string" && typeof fieldsOf(error).message === "string";
    return (
      Array.isArray(values) && values.length === heldOut && typeof converged === "boolean" && Array.isArray(warnings)
    );
  };
  const outcomes = tryDeserialize(bytes);
  return isListOf(outcomes, isOutcome) && outcomes.length === fits ? (outcomes as FitOutcome[]) : undefined;
}
