import { textDecoder } from "@svm/linalg/internal";

// NumPy's data types.

export type Entry = number | string | boolean;

export interface EntryType {
  readonly bytes: number;
  /** `undefined` for a value that JavaScript cannot hold. */
  read(view: DataView, at: number): Entry | undefined;
}

type Getter = (view: DataView, at: number, isLittle: boolean) => Entry | undefined;

const safe = (value: bigint): number | undefined => (Number.isSafeInteger(Number(value)) ? Number(value) : undefined);

/** Node 20 has no `getFloat16`. */
function float16(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const size = exponent === 31 ? (fraction ? NaN : Infinity) : exponent ? (1 + fraction) * 2 ** exponent : 2 * fraction;
  return (bits >> 15 ? -size : size) / 2 ** 15;
}

const GETTERS: Readonly<Record<string, Getter>> = {
  b1: (view, at) => view.getUint8(at) !== 0,
  i1: (view, at) => view.getInt8(at),
  u1: (view, at) => view.getUint8(at),
  i2: (view, at, isLittle) => view.getInt16(at, isLittle),
  u2: (view, at, isLittle) => view.getUint16(at, isLittle),
  i4: (view, at, isLittle) => view.getInt32(at, isLittle),
  u4: (view, at, isLittle) => view.getUint32(at, isLittle),
  i8: (view, at, isLittle) => safe(view.getBigInt64(at, isLittle)),
  u8: (view, at, isLittle) => safe(view.getBigUint64(at, isLittle)),
  f2: (view, at, isLittle) => float16(view.getUint16(at, isLittle)),
  f4: (view, at, isLittle) => view.getFloat32(at, isLittle),
  f8: (view, at, isLittle) => view.getFloat64(at, isLittle),
};

/** For a `descr` such as "<f4" or "<U12", or `undefined` if it is not read. */
export function entryType(descr: string): EntryType | undefined {
  const [, order, kind, count] = /^([<>|=])([a-zA-Z])([1-9]\d*)$/.exec(descr) ?? [];
  const isLittle = order !== ">";
  const size = Number(count);
  if (kind === "S") {
    const decoder = textDecoder();
    const read: EntryType["read"] = (view, at) =>
      decoder.decode(new Uint8Array(view.buffer, view.byteOffset + at, size)).split("\0", 1)[0];
    return { bytes: size, read };
  }
  if (kind === "U") {
    const read: EntryType["read"] = (view, at) => {
      const points = Array.from({ length: size }, (_, k) => view.getUint32(at + 4 * k, isLittle)).filter(Boolean);
      return points.some((point) => point > 0x10ffff) ? undefined : points.map((p) => String.fromCodePoint(p)).join("");
    };
    return { bytes: 4 * size, read };
  }
  const get = GETTERS[kind + count];
  return get && { bytes: size, read: (view, at) => get(view, at, isLittle) };
}
