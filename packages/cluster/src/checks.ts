// The shapes of what comes out of Redis. Options and matrices are checked again by the estimator that takes them.

import type { FitOutcome, SearchData, SearchTask } from "@svm/core/internal";
import { COUNT, isRecord } from "@svm/linalg/internal";
import { decode } from "./codec.js";
import { idOf, type Order } from "./protocol.js";

function decoded(bytes: Buffer, Memory?: SharedArrayBufferConstructor): Readonly<Record<string, unknown>> {
  try {
    const value = decode(bytes, Memory);
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}

const isListOf = (value: unknown, accepts: (entry: unknown) => boolean): value is unknown[] =>
  Array.isArray(value) && value.length > 0 && value.every(accepts);

/** A job's order and task. It throws the reason for refusing them. */
export function readOrder(id: string | undefined, sent: unknown): { order: Order; task: SearchTask } {
  const fields = isRecord(sent) ? sent : {};
  const isOrder =
    [fields.dataHash, fields.task].every((text) => typeof text === "string") &&
    [fields.dataParts, fields.keepMs].every(COUNT.accepts);
  if (!isOrder) throw new Error("the job is not a task of a search");
  const order = sent as Order;
  if (idOf(order) !== id) throw new Error("the task does not match its hash");
  const { recipe, fold, path, output } = decoded(Buffer.from(order.task, "base64"));
  const isTask =
    isListOf(recipe, (part) => isRecord(part) && typeof part.name === "string" && isRecord(part.options)) &&
    Number.isSafeInteger(fold) &&
    (fold as number) >= 0 &&
    (path === null || isListOf(path, (C) => typeof C === "number")) &&
    (output === "predictions" || output === "decisions");
  if (!isTask) throw new Error("the task is malformed");
  return { order, task: { recipe, fold, path, output } as SearchTask };
}

/** A search's data. It throws the reason for refusing it. */
export function readData(bytes: Buffer): SearchData {
  // Shared, so that handing a matrix to a thread for each task copies nothing.
  const { rows, y, weights, foldOf } = decoded(bytes, SharedArrayBuffer);
  const count = Array.isArray(rows) ? rows.length : isRecord(rows) ? rows.rows : undefined;
  const isData =
    Array.isArray(y) &&
    weights instanceof Float64Array &&
    foldOf instanceof Int32Array &&
    [y, weights, foldOf].every(({ length }) => length === count);
  if (!isData) throw new Error("the data is malformed");
  return { rows, y, weights, foldOf } as SearchData;
}

/** The outcomes of a task of so many fits and held-out rows, or `undefined` if the bytes are no such thing. */
export function readOutcomes(bytes: Buffer, fits: number, heldOut: number): FitOutcome[] | undefined {
  const isOutcome = (outcome: unknown): boolean => {
    if (!isRecord(outcome)) return false;
    const { error, values, converged, warnings } = outcome;
    if (isRecord(error)) return typeof error.code === "string" && typeof error.message === "string";
    return (
      Array.isArray(values) && values.length === heldOut && typeof converged === "boolean" && Array.isArray(warnings)
    );
  };
  const { outcomes } = decoded(bytes);
  return isListOf(outcomes, isOutcome) && outcomes.length === fits ? (outcomes as FitOutcome[]) : undefined;
}
