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
  | "THRESHOLD_INFEASIBLE"
  | "INDEFINITE_KERNEL"
  | "INVALID_KERNEL"
  | "SINGULAR_MATRIX"
  | "NUMERIC_OVERFLOW"
  | "TOO_LARGE"
  | "WORKER_FAILED"
  | "GPU_FAILED"
  | "REDIS_FAILED"
  | "IO_ERROR";

/** Something that the user can do about an error or a warning. */
export interface Remedy {
  /** A sentence with no full stop, which names no option. */
  readonly advice: string;
  /** The library's option, class or function that does it. */
  readonly option?: string;
  /** The option's value, where it is known. */
  readonly value?: string | number | boolean | readonly string[];
}

/** What an error and a warning both hold. */
export interface Diagnostic {
  /** The finding and then the remedies, in the library's names. */
  readonly message: string;
  /** Where and what was found. If absent, it is the whole message. */
  readonly finding?: string;
  readonly remedies?: readonly Remedy[];
  /** The place, where there is one: a row of `X` from 0, a line of a file from 1, a column's name. */
  readonly row?: number;
  readonly line?: number;
  readonly column?: string;
  /** The option whose value was refused. */
  readonly option?: string;
  /** What is wrong with that value, or with the cell at `row` and `column`, for a front end that names the place itself. */
  readonly problem?: string;
}

const DETAILS = ["remedies", "row", "line", "column", "option", "problem", "rows", "weights"] as const;
type Details = Partial<Pick<SvmError, (typeof DETAILS)[number]>>;

/** The class of every error. The `code` is stable; the message says where, what was found and what to do. */
export class SvmError extends Error implements Diagnostic {
  override readonly name: string = "SvmError";
  readonly code: SvmErrorCode;
  readonly finding: string;
  readonly remedies: readonly Remedy[] = [];
  declare readonly row?: number;
  declare readonly line?: number;
  declare readonly column?: string;
  declare readonly option?: string;
  declare readonly problem?: string;

  /** For NOT_SEPARABLE: the rows that prove it. Their `weights` sum to 1 in each class, and give both the same mean. */
  declare readonly rows?: readonly number[];
  declare readonly weights?: readonly number[];

  /** `details` may be just the remedies, or an earlier error whose details carry over. */
  constructor(code: SvmErrorCode, finding: string, details: Details | Remedy[] = {}) {
    const given = Array.isArray(details) ? { remedies: details } : details;
    super(formatMessage({ message: finding, remedies: given.remedies }));
    this.code = code;
    this.finding = finding;
    for (const key of DETAILS) if (given[key] !== undefined) Object.assign(this, { [key]: given[key] });
  }
}

/** A problem with a result that was still returned. The message gives the cause and what to do about it. */
export interface Warning extends Diagnostic {
  /** Stable, like an error's. */
  readonly code: string;
}

/**
 * The message in a front end's own terms. `nameOption` gives its name for a remedy's option, such as a flag or a
 * control's label, or `undefined` if it has none, and then that remedy is left out.
 */
export function formatMessage(
  { message, finding = message, remedies = [] }: Diagnostic,
  nameOption: (option: string, value: Remedy["value"]) => string | undefined = (option, value) =>
    value === undefined ? option : `${option}: ${JSON.stringify(value)}`,
): string {
  const sentences = remedies.flatMap(({ advice, option, value }) => {
    if (option === undefined) return `${advice}.`;
    const name = nameOption(option, value);
    return name === undefined ? [] : `${advice} (${name}).`;
  });
  return [finding, ...sentences].join(" ");
}

/** A remedy, for an error or a warning. */
export function remedy(advice: string, option?: string, value?: Remedy["value"]): Remedy {
  return { advice, ...(option !== undefined && { option }), ...(value !== undefined && { value }) };
}

/** A warning whose message is the finding followed by the remedies. */
export function warning<Code extends string>(
  code: Code,
  finding: string,
  ...remedies: Remedy[]
): Diagnostic & { readonly code: Code } {
  const message = formatMessage({ message: finding, remedies });
  return remedies.length > 0 ? { code, message, finding, remedies } : { code, message };
}

/** The two remedies that every solver shares. */
export const SCALE_FEATURES: Remedy = { advice: "Scale the features", option: "StandardScaler" };
export const LOWER_C: Remedy = { advice: "Lower the penalty for errors", option: "C" };

/** A value as a message shows it: short, and with strings told apart from numbers. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `the BigInt ${value}n`;
  if (isList(value)) return `an array of ${counted(value.length, "value")}`;
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** "1 row" or "2 rows". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** An array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** An object that is not an array or a typed array. */
export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && !isList(value);
}
