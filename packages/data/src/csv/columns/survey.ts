import {
  isCode,
  type MissingWords,
  type NumberReadings,
  readDate,
  readMeasure,
  readNumber,
} from "@svm/linalg/internal";
import { PlainNumber } from "./plain-number.js";

/** A column with more distinct values or units than this does not hold categories. */
const FEW = 40;
/** Categories and dates repeat, so what was found of this many cells is remembered. */
const MAX_REMEMBERED = 5000;

const plain = /* @__PURE__ */ new PlainNumber();

/** How many cells are of one kind, and the first of them. */
export class Tally {
  count = 0;
  cell = "";
  line = 0;

  add(cell: string, line: number): void {
    if (this.count++ === 0) [this.cell, this.line] = [cell, line];
  }
}

/** Counts of each kind of cell in a column, from which its type is chosen. */
export class Survey {
  isBlank = true;
  /** Cells that hold something, but would be missing among numbers. */
  dashes = 0;
  readonly words = new Tally();

  /** Numbers that read the same under both decimal marks, under only one, or differently (1.234 and 1,234). */
  readonly wholes = new Tally();
  readonly onlyWith = { ".": new Tally(), ",": new Tally() };
  readonly unsureWith = { ".": new Tally(), ",": new Tally() };
  readonly units = new Map<string, Tally>();
  codes = 0;
  /** The words that are a number and a unit of measure, surveyed as numbers. */
  measures: Survey | undefined;
  /** The line on which each plain fraction first came, while they are few. */
  readonly fractions = new Map<string, number>();

  /** Dates that read the same in both orders, in only one, or differently. */
  readonly plainDates = new Tally();
  readonly onlyIn = { dmy: new Tally(), mdy: new Tally() };
  readonly unsureDates = new Tally();
  readonly unsureCenturies = new Tally();
  areDatesDotted = true;

  /** Whether the numbers that it has returned include fractions with each mark. */
  hasPlainPoints = false;
  hasPlainCommas = false;
  /** The tally of each word or date that counts in that tally alone. */
  readonly #remembered = new Map<string, Tally>();

  get numbers(): number {
    const { wholes, onlyWith, unsureWith } = this;
    return wholes.count + onlyWith["."].count + onlyWith[","].count + unsureWith["."].count + unsureWith[","].count;
  }

  get dates(): number {
    return this.plainDates.count + this.onlyIn.dmy.count + this.onlyIn.mdy.count + this.unsureDates.count;
  }

  get filled(): number {
    return this.numbers + this.dates + this.words.count;
  }

  /** Returns the cell's value if it is a plain number, or else NaN. */
  add(cell: string, line: number, missing: MissingWords): number {
    if (cell === "") return NaN;
    this.isBlank = false;
    if (missing.hasNumbers && missing.has(cell)) return NaN;
    if (plain.read(cell)) return this.#addPlain(cell, 0, cell.length, line);
    this.#addOther(cell, line, missing);
    return NaN;
  }

  /** Adds the text from `start` up to `end` if it is a plain number, and returns that. Else it returns NaN. */
  addIfPlain(text: string, start: number, end: number, line: number): number {
    return plain.read(text, start, end) ? this.#addPlain(text, start, end, line) : NaN;
  }

  /** For the number that was just read. */
  #addPlain(text: string, start: number, end: number, line: number): number {
    const { mark } = plain;
    let tally = this.wholes;
    if (mark !== undefined) {
      const tallies = plain.couldBeGrouped ? this.unsureWith : this.onlyWith;
      tally = mark === "." ? tallies["."] : tallies[","];
      if (mark === ".") this.hasPlainPoints = true;
      else this.hasPlainCommas = true;
      if (this.fractions.size <= FEW && !plain.hasExponent) {
        const cell = text.slice(start, end);
        if (!this.fractions.has(cell)) this.fractions.set(cell, line);
      }
    }
    if (tally.count > 0) tally.count++;
    else tally.add(text.slice(start, end), line);
    this.isBlank = false;
    return plain.value;
  }

  #addOther(cell: string, line: number, missing: MissingWords): void {
    let tally = this.#remembered.get(cell);
    if (tally) return void tally.add(cell, line);
    if (missing.hasAmongValues(cell)) {
      this.dashes += missing.has(cell) ? 0 : 1;
      return;
    }
    if (this.#addNumber(cell, line, readNumber)) return;
    const date = readDate(cell);
    tally = date ? this.#tallyOf(date) : this.words;
    tally.add(cell, line);
    if (date?.hasUnsureCentury) return void this.unsureCenturies.add(cell, line);
    if (!date) {
      this.measures ??= new Survey();
      if (this.measures.units.size <= FEW && this.measures.#addNumber(cell, line, readMeasure)) return;
    }
    if (this.#remembered.size < MAX_REMEMBERED) this.#remembered.set(cell, tally);
  }

  /** Two cells such as 1.1 and 1.10, in a column whose few values repeat as labels do. */
  get twins(): { short: string; long: string; line: number } | undefined {
    if (this.fractions.size > Math.min(FEW, this.numbers / 2)) return undefined;
    for (const [long, line] of this.fractions) {
      const short = long.replace(/0+$/, "");
      if (short !== long && this.fractions.has(short)) return { short, long, line };
    }
    return undefined;
  }

  #addNumber(cell: string, line: number, read: (cell: string) => NumberReadings | undefined): boolean {
    const isCodeCell = isCode(cell);
    const number = isCodeCell ? { ".": 0, ",": 0, unit: "" } : read(cell);
    if (!number) return false;
    if (isCodeCell) this.codes++;
    if (number["."] === number[","] && !/[.,]\d|\d[.,]/.test(cell)) this.wholes.add(cell, line);
    else if (Number.isNaN(number[","])) this.onlyWith["."].add(cell, line);
    else if (Number.isNaN(number["."])) this.onlyWith[","].add(cell, line);
    else this.unsureWith[cell.includes(",") ? "," : "."].add(cell, line);
    if (number.unit !== "") {
      const tally = this.units.get(number.unit) ?? new Tally();
      tally.add(cell, line);
      this.units.set(number.unit, tally);
    }
    return true;
  }

  #tallyOf({ dmy, mdy, isDotted }: NonNullable<ReturnType<typeof readDate>>): Tally {
    if (dmy === mdy) return this.plainDates;
    if (dmy === undefined || mdy === undefined) return this.onlyIn[dmy ? "dmy" : "mdy"];
    this.areDatesDotted &&= isDotted;
    return this.unsureDates;
  }
}
