// Values as bytes, exactly. JSON alone loses Infinity, dates and typed arrays, and V8's serialiser may give equal values
// different bytes, which would defeat naming them by a hash.
//
//   | length: uint32 | frame | length: uint32 | frame | …
//
// A frame is a typed array's bytes, or JSON. The last is the value itself, in which whatever JSON cannot say is
// [tag, ...parts], and a part may be the number of an earlier frame.

import { constants } from "node:buffer";
import { SvmError } from "@svm/linalg";
import { describe } from "@svm/linalg/internal";

const TYPED_ARRAYS = new Map<string, new (buffer: ArrayBufferLike) => ArrayBufferView>(
  Object.entries({
    ...{ Float64Array, Float32Array, Int32Array, Int16Array, Int8Array },
    ...{ Uint32Array, Uint16Array, Uint8Array, Uint8ClampedArray },
  }),
);
/** A longer array is cut into frames, since a string has a greatest length. */
const SLICE = 4096;
const MAX_BYTES = Math.min(constants.MAX_LENGTH, 2 ** 32 - 1);

/** Equal values give equal bytes. An instance of a class becomes its fields, as it does between threads. */
export function encode(root: unknown): Buffer {
  const frames: Uint8Array[] = [];
  const jsonFrame = (value: unknown): number => frames.push(Buffer.from(JSON.stringify(tagged(value)))) - 1;
  const tagged = (value: unknown): unknown => {
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (value === undefined) return ["undefined"];
    if (Object.is(value, -0)) return ["number", "-0"];
    if (typeof value === "number") return Number.isFinite(value) ? value : ["number", String(value)];
    if (typeof value === "bigint") return ["bigint", String(value)];
    if (value instanceof Date) return ["date", String(value.getTime())];
    if (value instanceof Map) return ["map", tagged([...value])];
    if (Array.isArray(value)) {
      if (value.length <= SLICE) return ["array", ...Array.from(value, tagged)];
      const starts = Array.from({ length: Math.ceil(value.length / SLICE) }, (_, k) => k * SLICE);
      return ["slices", ...starts.map((start) => jsonFrame(value.slice(start, start + SLICE)))];
    }
    const type = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (ArrayBuffer.isView(value) && TYPED_ARRAYS.has(type))
      return [type, frames.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) - 1];
    if (type === "Object") return mapFields(value, tagged);
    throw new SvmError(
      "INVALID_OPTION",
      `Only data is sent to other machines, never code, but an option is ${describe(value)}. ` +
        'Use a named or "precomputed" kernel, or search without this executor.',
    );
  };
  jsonFrame(root);

  const size = frames.reduce((total, frame) => total + 4 + frame.length, 0);
  if (size > MAX_BYTES)
    throw new SvmError("TOO_LARGE", `The data takes ${size} bytes, and at most 4 GB can be sent. Search on a sample.`);
  const bytes = Buffer.allocUnsafe(size);
  let at = 0;
  for (const frame of frames) {
    bytes.set(frame, bytes.writeUInt32LE(frame.length, at));
    at += 4 + frame.length;
  }
  return bytes;
}

/** Makes nothing but data, with its typed arrays in `Memory`. It throws on bytes that it cannot read. */
export function decode(bytes: Buffer, Memory: new (length: number) => ArrayBufferLike = ArrayBuffer): unknown {
  const frames: Buffer[] = [];
  for (let at = 0; at < bytes.length; ) {
    const end = at + 4 + bytes.readUInt32LE(at);
    if (end > bytes.length) throw new RangeError("a frame is cut off");
    frames.push(bytes.subarray(at + 4, end));
    at = end;
  }
  const jsonFrame = (index: number): unknown => untagged(JSON.parse(frames[index].toString()));
  const untagged = (value: unknown): unknown => {
    if (typeof value !== "object" || value === null) return value;
    if (!Array.isArray(value)) return mapFields(value, untagged);
    const [tag, ...parts] = value;
    if (tag === "array") return parts.map(untagged);
    if (tag === "slices") return parts.flatMap(jsonFrame);
    if (tag === "undefined") return undefined;
    if (tag === "number") return Number(parts[0]);
    if (tag === "bigint") return BigInt(parts[0]);
    if (tag === "date") return new Date(Number(parts[0]));
    if (tag === "map") return new Map(untagged(parts[0]) as [unknown, unknown][]);
    const Typed = TYPED_ARRAYS.get(tag);
    if (!Typed) throw new TypeError(`unknown tag ${describe(tag)}`);
    // The copy is aligned, which the frame need not be.
    const copy = new Uint8Array(new Memory(frames[parts[0]].length));
    copy.set(frames[parts[0]]);
    return new Typed(copy.buffer);
  };
  return jsonFrame(frames.length - 1);
}

function mapFields(fields: object, change: (value: unknown) => unknown): object {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, change(value)]));
}
