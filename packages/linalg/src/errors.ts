/** The kind of an error. A code keeps its meaning, and later releases may add more. */
export type SvmErrorCode =
  | "INVALID_DATA"
  | "SHAPE_MISMATCH"
  | "TOO_FEW_CLASSES"
  | "INVALID_OPTION"
  | "UNKNOWN_OPTION"
  | "INVALID_FILE"
  | "INVALID_MODEL"
  | "NOT_AVAILABLE"
  | "NOT_SEPARABLE"
  | "MARGIN_TOO_THIN"
  | "NU_INFEASIBLE"
  | "NU_TOO_SMALL"
  | "INDEFINITE_KERNEL"
  | "INVALID_KERNEL"
  | "NUMERIC_OVERFLOW"
  | "TOO_LARGE"
  | "WORKER_FAILED"
  | "REDIS_FAILED"
  | "IO_ERROR";

/** The class of every error. The `code` is stable; the message says where, what was found and what to do. */
export class SvmError extends Error {
  override readonly name: string = "SvmError";
  readonly code: SvmErrorCode;

  /** For NOT_SEPARABLE: the rows that prove it. Their `weights` sum to 1 in each class, and give both the same mean. */
  declare readonly rows?: readonly number[];
  declare readonly weights?: readonly number[];

  constructor(code: SvmErrorCode, message: string, proof?: Pick<SvmError, "rows" | "weights">) {
    super(message);
    this.code = code;
    Object.assign(this, proof);
  }
}

/** A problem with a result that was still returned. The message gives the cause and what to do about it. */
export interface Warning {
  /** Stable, like an error's. */
  readonly code: string;
  readonly message: string;
}

/** A value as a message shows it: short, and with strings told apart from numbers. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `the BigInt ${value}n`;
  if (isList(value)) return `an array of ${counted(value.length, "value")}`;
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** An array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && !isList(value);
}
