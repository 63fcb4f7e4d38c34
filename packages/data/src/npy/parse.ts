// NumPy's file format: a magic string, a version, the header's length, a Python dictionary as the header, and the entries.

import { allocate, counted, DenseMatrix, describe, firstNonFinite, SvmError } from "@svm/linalg";
import { textDecoder } from "@svm/linalg/internal";
import { checkMemory } from "../limits.js";
import { toBytes } from "../text.js";
import { type Entry, entryType } from "./entries.js";

/** An array of one or two dimensions. */
export interface NpyData {
  readonly shape: readonly number[];
  /** NumPy's name for the type, such as "<f4". */
  readonly dtype: string;
  /** Row after row, whatever the order in the file. */
  readonly values: Float64Array | readonly string[] | readonly boolean[];
  /** One dimension gives one column. Text, NaN and infinities are refused. */
  toMatrix(): DenseMatrix;
}

const MAX_ENTRIES = 2 ** 29;

function byteError(byte: number, cause: string): SvmError {
  return new SvmError("INVALID_FILE", `byte ${byte}: ${cause}`);
}

/** Reads what `numpy.save` writes: numbers, booleans or strings, in either order of bytes and of axes. */
export function parseNpy(input: Uint8Array | ArrayBuffer): NpyData {
  const bytes = toBytes(input);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const { dtype, shape, isFortran, start } = readHeader(bytes, view);
  const type = entryType(dtype);
  if (!type) {
    const found = dtype === "|O" ? "pickled Python objects" : `the type ${describe(dtype)}`;
    throw byteError(10, `the array holds ${found}. Save it with astype(float), or astype(str) for labels.`);
  }
  if (shape.length < 1 || shape.length > 2)
    throw byteError(10, `the array has ${counted(shape.length, "dimension")}. Save it with reshape(rows, -1).`);
  const [rows, cols = 1] = shape;
  const count = rows * cols;
  if (count === 0) throw byteError(10, `the array is empty: its shape is (${shape.join(", ")}).`);
  const end = start + count * type.bytes;
  if (end !== bytes.length) {
    const advice = end > bytes.length ? "Is it cut off?" : "Save one array to a file.";
    const found = `the file has ${bytes.length} bytes, but an array of shape (${shape.join(", ")}) needs ${end}`;
    throw byteError(Math.min(end, bytes.length), `${found}. ${advice}`);
  }
  if (count > MAX_ENTRIES)
    throw new SvmError(
      "TOO_LARGE",
      `The array has ${count} entries, over the limit of ${MAX_ENTRIES}. Take fewer rows.`,
    );

  const byteOf = (k: number): number => start + type.bytes * (isFortran ? (k % cols) * rows + Math.floor(k / cols) : k);
  const place = (k: number): string => `the entry at row ${Math.floor(k / cols)}, column ${k % cols} (counting from 0)`;
  const isNumeric = /^.[fiu]/.test(dtype);
  if (!isNumeric) checkMemory(count * (type.bytes > 1 ? 20 + type.bytes / 2 : 4), 0, 0);
  const values: { [k: number]: Entry } = isNumeric ? allocate(count, `An array of ${count} numbers`) : [];
  for (let k = 0; k < count; k++) {
    const entry = type.read(view, byteOf(k));
    if (entry === undefined)
      throw byteError(byteOf(k), `${place(k)} is ${isNumeric ? "a whole number past 2⁵³" : "not Unicode"}.`);
    values[k] = entry;
  }
  return {
    shape,
    dtype,
    values: values as NpyData["values"],
    toMatrix(): DenseMatrix {
      if (typeof values[0] === "string") throw byteError(start, "the array holds text, where numbers are needed.");
      const numbers = values instanceof Float64Array ? values : Float64Array.from(values as boolean[], Number);
      const bad = firstNonFinite(numbers);
      if (bad >= 0) throw byteError(byteOf(bad), `${place(bad)} is ${numbers[bad]}. Fill it in or drop the row.`);
      return new DenseMatrix(rows, cols, numbers);
    },
  };
}

function readHeader(
  bytes: Uint8Array,
  view: DataView,
): { dtype: string; shape: number[]; isFortran: boolean; start: number } {
  const magic = String.fromCharCode(...bytes.subarray(0, 6));
  if (magic.startsWith("PK")) throw byteError(0, "this is a zip archive, such as an .npz file. Unzip it.");
  if (magic !== "\x93NUMPY") throw byteError(0, "this is not an .npy file. Save the array with numpy.save.");
  const cut = (): SvmError => byteError(bytes.length, "the file ends inside its header. Is it cut off?");
  if (bytes.length < 12) throw cut();
  if (bytes[6] < 1 || bytes[6] > 3) throw byteError(6, `the format's version is ${bytes[6]}, and 1 to 3 are read.`);
  const [from, length] = bytes[6] === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  if (from + length > bytes.length) throw cut();
  const header = textDecoder().decode(bytes.subarray(from, from + Math.min(length, 2 ** 16)));
  if (/['"]descr['"]: *\[/.test(header))
    throw byteError(from, "the array has named fields. Save it as CSV or Parquet.");
  const dtype = /['"]descr['"]: *['"]([^'"]+)/.exec(header)?.[1];
  const order = /['"]fortran_order['"]: *(True|False)/.exec(header)?.[1];
  const sizes = /['"]shape['"]: *\(([\d, L]*)\)/.exec(header)?.[1];
  if (!dtype || !order || sizes === undefined) throw byteError(from, `the header ${describe(header)} is damaged.`);
  return { dtype, shape: sizes.match(/\d+/g)?.map(Number) ?? [], isFortran: order === "True", start: from + length };
}
