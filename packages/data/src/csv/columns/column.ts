import { counted, describe, type Remedy, remedy, warning } from "@svm/linalg";
import {
  fitsUnit,
  isCode,
  type MissingWords,
  plainText,
  readDate,
  readMeasure,
  readNumber,
} from "@svm/linalg/internal";
import type { CsvCell, CsvWarning } from "../data.js";
import { PlainNumber } from "./plain-number.js";
import type { Plan } from "./plan.js";
import type { Ambiguity } from "./spelling.js";
import { Survey, Tally } from "./survey.js";

const STRAYS_SHOWN = 5;
const MAX_CACHED_VALUES = 5000;

const plain = /* @__PURE__ */ new PlainNumber();

/** Converts a column's cells by its plan, and counts those that don't fit. */
export class Column {
  readonly name: string;
  readonly survey = new Survey();
  /** Undefined until the column has shown a value. */
  plan: Plan | undefined;
  readonly #missing: MissingWords;
  /** Categories and dates repeat, so each is converted and stored once. */
  readonly #remembered = new Map<string, string>();
  readonly #waiting = new Map<string, string>();
  #strays: { cell: string; line: number }[] = [];
  #strayCount = 0;
  #codes = new Tally();
  #nones = new Tally();

  constructor(name: string, missing: MissingWords) {
    this.name = name;
    this.#missing = missing;
  }

  convert(cell: string, line: number): CsvCell {
    const { plan } = this;
    if (plan === undefined || cell === "" || (this.#missing.hasNumbers && this.#missing.has(cell))) return null;
    const value = plan.kind === "number" ? this.#number(cell, line, plan) : this.#text(cell, plan);
    if (value !== undefined) return typeof value === "number" && this.#missing.numbers.has(value) ? null : value;
    if (/^none$/i.test(cell) && this.#missing.hasAmongValues(cell) && !this.#missing.has(cell))
      this.#nones.add(cell, line);
    if (!this.#missing.hasAmongValues(cell) && this.#strayCount++ < STRAYS_SHOWN) this.#strays.push({ cell, line });
    return null;
  }

  /** One string for all the cells that repeat it, while they wait to be converted. */
  shared(cell: string): string {
    const known = this.#waiting.get(cell);
    if (known === undefined && this.#waiting.size < MAX_CACHED_VALUES) this.#waiting.set(cell, cell);
    return known ?? cell;
  }

  /** Whether `convertScanned` can stand in for `convert`. A fraction's text cannot be had back from its value. */
  get canConvertScanned(): boolean {
    const { hasPlainPoints: hasPoints, hasPlainCommas: hasCommas } = this.survey;
    const { plan } = this;
    if (plan?.kind !== "number" || !fitsUnit("", plan.unit)) return !hasPoints && !hasCommas;
    return !(plan.decimal === "." ? hasCommas : hasPoints);
  }

  /** For a cell whose value the survey returned. */
  convertScanned(value: number, line: number): CsvCell {
    const { plan } = this;
    if (plan?.kind !== "number" || (plan.unit !== "" && !fitsUnit("", plan.unit)))
      return this.convert(String(value), line);
    return this.#missing.hasNumbers && this.#missing.numbers.has(value) ? null : value;
  }

  #number(cell: string, line: number, { decimal, unit, isForced }: Plan & { kind: "number" }): number | undefined {
    if (unit === "" && plain.read(cell) && (plain.mark ?? decimal) === decimal) return plain.value;
    const readings = readNumber(cell) ?? readMeasure(cell);
    if (readings === undefined || Number.isNaN(readings[decimal])) return undefined;
    const { survey } = this;
    if (!isForced && survey.wholes.count === survey.numbers && isCode(cell)) this.#codes.add(cell, line);
    const fits = fitsUnit(readings.unit, unit) || readNumber(cell)?.[decimal] === 0;
    return fits ? readings[decimal] : undefined;
  }

  #text(cell: string, plan: Plan): string | undefined {
    let text = this.#remembered.get(cell);
    if (text !== undefined || this.#missing.has(cell)) return text;
    text = plan.kind === "date" ? readDate(cell)?.[plan.order] : plainText(cell);
    if (text !== undefined && this.#remembered.size < MAX_CACHED_VALUES) this.#remembered.set(cell, text);
    return text;
  }

  warning({ code, line, cause, remedies = [] }: Ambiguity): CsvWarning {
    const column = this.name;
    const named = remedies.map((way) =>
      way.option === "text" || way.option === "numbers" ? { ...way, value: [column] } : way,
    );
    return { ...warning(code, `line ${line}, column ${describe(column)}: ${cause}`, ...named), line, column };
  }

  /** The warnings about the cells converted since the last call. */
  takeWarnings(): CsvWarning[] {
    const ambiguities: Ambiguity[] = this.#strayCount > 0 ? [this.#strayWarning()] : [];
    if (this.#codes.count > 0) {
      const cause = `${describe(this.#codes.cell)} looks like a code, but was read as a number like the rows before it.`;
      const remedies = [remedy("To keep its digits, read the column as text", "text")];
      ambiguities.push({ code: "CODE_AS_NUMBER", line: this.#codes.line, cause, remedies });
    }
    if (this.#nones.count > 0) {
      const cause = `${describe(this.#nones.cell)} was read as missing, in ${counted(this.#nones.count, "row")}. If it means zero, write 0.`;
      const remedies = [remedy("If it is a category, read the column as text", "text")];
      ambiguities.push({ code: "NONE_AS_MISSING", line: this.#nones.line, cause, remedies });
    }
    [this.#strays, this.#strayCount, this.#codes, this.#nones] = [[], 0, new Tally(), new Tally()];
    return ambiguities.map((ambiguity) => this.warning(ambiguity));
  }

  #strayWarning(): Ambiguity {
    const [first, ...rest] = this.#strays;
    const others = rest.map(({ cell, line }) => `${describe(cell)} on line ${line}`);
    if (this.#strayCount > STRAYS_SHOWN) others.push(counted(this.#strayCount - STRAYS_SHOWN, "more value"));
    const [problem, ...specific] = this.#problem(first.cell);
    const cause =
      `${describe(first.cell)} ${problem}, and was read as missing` +
      `${others.length > 0 ? `, as were ${others.join(", ")}` : ""}. Correct it if it is a mistake.`;
    const remedies = [
      ...specific,
      remedy("If it means no value, list it as missing", "missing"),
      remedy("To keep it, read the column as text", "text"),
    ];
    return { code: "STRAY_VALUE", line: first.line, cause, remedies };
  }

  #problem(cell: string): [problem: string, ...remedies: Remedy[]] {
    const { plan } = this;
    if (plan?.kind === "date") {
      return readDate(cell)
        ? [`is not a date in the order "${plan.order}"`, remedy("If the order is wrong, name it", "dateOrder")]
        : ["is not a date"];
    }
    if (plan?.kind !== "number") return ["is not a finite number"];
    const readings = readNumber(cell) ?? (plan.unit ? readMeasure(cell) : undefined);
    if (readings === undefined) return ["is not a finite number"];
    return Number.isNaN(readings[plan.decimal])
      ? [`is not a number with the decimal mark "${plan.decimal}"`, remedy("If the mark is wrong, name it", "decimal")]
      : [`differs from the rest of the column in its currency, percent sign or unit (${plan.unit || "none"})`];
  }
}
