import { createHash, type Hash } from "node:crypto";
import { inspect } from "node:util";
import { serialize } from "node:v8";
import { SvmError } from "@svm/linalg";

/** Redis limits a value to 512 MB. Parts this small also let other commands through on a slow network. */
const PART_BYTES = 2 ** 21;

/** Views of consecutive parts of the bytes. */
export function split({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer[] {
  return Array.from({ length: Math.ceil(byteLength / PART_BYTES) }, (_, k) =>
    Buffer.from(buffer, byteOffset + k * PART_BYTES, Math.min(PART_BYTES, byteLength - k * PART_BYTES)),
  );
}

/** V8's structured clone, which is also how values reach a local thread. */
export function toBytes(value: unknown): Buffer {
  try {
    const bytes = serialize(value);
    // Node writes the length of a typed array in 32 bits.
    if (bytes.length < 2 ** 32) return bytes;
  } catch (error) {
    if (/could not be cloned\.$/.test((error as Error).message))
      throw new SvmError(
        "INVALID_OPTION",
        "Only data can be sent to other machines, never code, but an option holds a function or a proxy. " +
          'Use a named or "precomputed" kernel, or search without this executor.',
      );
  }
  throw new SvmError(
    "TOO_LARGE",
    "The data is too large to send: the limit is 4 GB, or less if memory is short. Search on a sample.",
  );
}

/** SHA-256 of a value's contents. V8 may serialise equal values to different bytes, so those cannot serve as a key. */
export function hashOf(root: unknown): string {
  const hash = createHash("sha256");
  // Text is hashed in batches, since a call of `update` for each cell of a table is slow.
  let text = "";
  const flush = (): Hash => {
    hash.update(text);
    text = "";
    return hash;
  };
  const visit = (value: unknown): void => {
    if (text.length > 2 ** 14) flush();
    if (typeof value === "string") text += JSON.stringify(value);
    else if (typeof value !== "object" || !value)
      text += `${typeof value} ${Object.is(value, -0) ? "-0" : String(value)};`;
    else {
      const tag = Object.prototype.toString.call(value);
      text += ArrayBuffer.isView(value) ? `${tag}${value.byteLength},` : tag;
      if (tag === "[object Object]") for (const entry of Object.entries(value)) entry.forEach(visit);
      else if (ArrayBuffer.isView(value)) for (const part of split(value)) flush().update(part);
      else if (Symbol.iterator in value) for (const item of value as Iterable<unknown>) visit(item);
      else visit(inspect(value));
      text += ";";
    }
  };
  visit(root);
  return flush().digest("hex");
}
