import type * as V8 from "node:v8";
import { remedy, SvmError } from "@svm/linalg";
import { askNode } from "@svm/linalg/internal";

/** V8's longest string. */
const MOST_CHARACTERS = 2 ** 29 - 24;
/** Fewer characters fit any heap. */
const FEW_CHARACTERS = 2 ** 24;

/**
 * A copy with plain arrays for typed ones, and without its undefined fields. One that could not be turned into text is
 * refused, since running out of heap would end the process.
 */
export function toPlainJson<Value>(value: Value): Value {
  let characters = 0;
  let bytes = 0;
  const count = (list: ArrayLike<unknown>): void => {
    const sample = Array.from(
      { length: Math.min(list.length, 16) },
      (_, k) => list[Math.floor((k * list.length) / 16)],
    );
    const length = list.length > 16 ? (list.length * JSON.stringify(sample).length) / 16 : 20 * list.length;
    characters += length;
    // The text is held twice while its pieces are joined.
    bytes += 8 * list.length + 2 * length;
    if (characters > FEW_CHARACTERS) checkFits(characters, bytes);
  };
  // Half a million machines may share one list of warnings.
  const copies = new Map<object, unknown>();
  const copy = (part: unknown): unknown => {
    if (typeof part !== "object" || part === null) return part;
    if (ArrayBuffer.isView(part)) {
      count(part as Float64Array);
      return Array.from(part as Float64Array);
    }
    if (!Array.isArray(part))
      return Object.fromEntries(
        Object.entries(part).flatMap(([name, entry]) => (entry === undefined ? [] : [[name, copy(entry)]])),
      );
    if (part.length <= 16 || !Array.isArray(part[0])) return part.map(copy);
    count(part);
    return part.map((entry) => copies.get(entry) ?? copies.set(entry, copy(entry)).get(entry));
  };
  return copy(value) as Value;
}

function checkFits(characters: number, bytes: number): void {
  const heap = askNode("node:v8", (v8: typeof V8) => v8.getHeapStatistics().heap_size_limit) || Infinity;
  if (characters <= MOST_CHARACTERS && bytes <= 0.8 * heap) return;
  const limit = characters > MOST_CHARACTERS ? "the longest string" : "the JavaScript heap";
  throw new SvmError("TOO_LARGE", `As JSON, the model is too large for ${limit}.`, [
    remedy("Save it as bytes", "toBytes"),
  ]);
}
