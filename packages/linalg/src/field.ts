import { checkList, sum, toVector } from "./arrays.js";
import { CsrMatrix } from "./csr.js";
import { DenseMatrix } from "./dense.js";
import { describe, isRecord, SvmError } from "./errors.js";
import type { Matrix } from "./matrix.js";
import { FINITE, numberRule, type Rule } from "./options.js";
import { MAX_SIZE } from "./shape.js";

const SIZE: Rule = numberRule(
  "a whole number ≥ 0",
  (value) => Number.isInteger(value) && value >= 0 && value <= MAX_SIZE,
);

/** The engine copies a typed array of numbers several times faster than a loop that checks each entry. */
function isTyped(value: unknown): value is Float64Array {
  return ArrayBuffer.isView(value) && typeof (value as Float64Array)[0] === "number";
}

/** A value in parsed JSON that nothing is known about yet. Each way of reading it checks it, and a refusal gives its path. */
export class Field {
  readonly value: unknown;
  readonly #path: string;

  constructor(value: unknown, path: string) {
    this.value = value;
    this.#path = path;
  }

  refuse(problem: string): SvmError {
    return new SvmError("INVALID_MODEL", `The model is damaged: ${this.#path} ${problem} Save or copy it again.`);
  }

  get(name: string): Field {
    const record = this.as<Record<string, unknown>>({ expected: "an object", accepts: isRecord });
    return new Field(Object.hasOwn(record, name) ? record[name] : undefined, `${this.#path}.${name}`);
  }

  /** The same place, with another value. */
  map(change: (value: unknown) => unknown): Field {
    return new Field(change(this.value), this.#path);
  }

  as<Value>({ accepts, expected }: Rule): Value {
    if (accepts(this.value)) return this.value as Value;
    throw this.refuse(this.value === undefined ? "is missing." : `must be ${expected}, got ${describe(this.value)}.`);
  }

  orNull<Value>(rule: Rule): Value | null {
    return this.value === null ? null : this.as<Value>(rule);
  }

  number(): number {
    return this.as(FINITE);
  }

  size(): number {
    return this.as(SIZE);
  }

  text(): string {
    return this.as({ expected: "a string", accepts: (value) => typeof value === "string" });
  }

  items(length?: number): Field[] {
    const items = this.as<unknown[]>({ expected: "an array", accepts: Array.isArray });
    if (length !== undefined && items.length !== length)
      throw this.refuse(`has ${items.length} entries, expected ${length}.`);
    return Array.from(items, (item, k) => new Field(item, `${this.#path}[${k}]`));
  }

  /** An array whose entries are still unchecked, or a typed array. */
  list(length?: number): ArrayLike<number> {
    this.checkedBy(() => checkList("it", this.value, length));
    return this.value as ArrayLike<number>;
  }

  numbers(length?: number): Float64Array {
    const list = this.list(length);
    const copy = isTyped(list) && new Float64Array(list);
    return copy && Number.isFinite(sum(copy)) ? copy : this.checkedBy(() => toVector("it", list));
  }

  /** Strictly increasing whole numbers, from 0 and below `bound`. */
  rising(bound: number): Int32Array {
    const values = isTyped(this.value) ? this.value : this.numbers();
    const whole = new Int32Array(values);
    for (let k = 0, last = -1; k < whole.length; last = whole[k++])
      if (whole[k] !== values[k] || whole[k] >= bound || whole[k] <= last)
        throw this.refuse(`must be increasing whole numbers below ${bound}, but has ${values[k]} at index ${k}.`);
    return whole;
  }

  matrix(rows: number, cols: number): Matrix {
    if (this.get("rows").size() !== rows || this.get("cols").size() !== cols)
      throw this.refuse(`must be ${rows}×${cols}.`);
    if (this.get("data").value !== undefined) return new DenseMatrix(rows, cols, this.get("data").numbers(rows * cols));
    const [indptr, indices, values] = ["indptr", "indices", "values"].map((name) => this.get(name).numbers());
    return this.checkedBy(() => new CsrMatrix(rows, cols, indptr, indices, values));
  }

  /** Runs a check from elsewhere, and rewords its error to name this field. */
  checkedBy<Value>(check: () => Value): Value {
    try {
      return check();
    } catch (error) {
      throw error instanceof SvmError
        ? this.refuse(`is wrong (${error.message.split(". ")[0].replace(/\.$/, "")}).`)
        : error;
    }
  }
}
