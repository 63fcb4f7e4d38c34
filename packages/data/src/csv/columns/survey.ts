import type { Decimal } from "@svm/linalg";
import {
  isCode,
  type MissingWords,
  type NumberReadings,
  PLAIN_FRACTION,
  readDate,
  readMeasure,
  readNumber,
  SHORT_WHOLE,
} from "@svm/linalg/internal";

/** A column with more distinct values or units than this does not hold categories. */
const FEW = 40;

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

  add(cell: string, line: number, missing: MissingWords): void {
    if (cell === "") return;
    this.isBlank = false;
    if (missing.hasNumbers && missing.has(cell)) return;
    if (SHORT_WHOLE.test(cell)) this.wholes.add(cell, line);
    else if (PLAIN_FRACTION["."].test(cell)) this.#addFraction(".", cell, line);
    else if (PLAIN_FRACTION[","].test(cell)) this.#addFraction(",", cell, line);
    else if (missing.hasAmongValues(cell)) this.dashes += missing.has(cell) ? 0 : 1;
    else if (!this.#addNumber(cell, line, readNumber) && !this.#addDate(cell, line)) {
      this.words.add(cell, line);
      this.measures ??= new Survey();
      if (this.measures.units.size <= FEW) this.measures.#addNumber(cell, line, readMeasure);
    }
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

  #addFraction(mark: Decimal, cell: string, line: number): void {
    if (this.fractions.size <= FEW && !this.fractions.has(cell)) this.fractions.set(cell, line);
    const couldBeGrouped = cell[cell.length - 4] === mark && /^-?[1-9]\d{0,2}[.,]/.test(cell);
    (couldBeGrouped ? this.unsureWith : this.onlyWith)[mark].add(cell, line);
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

  #addDate(cell: string, line: number): boolean {
    const date = readDate(cell);
    if (!date) return false;
    if (date.dmy === date.mdy) this.plainDates.add(cell, line);
    else if (date.dmy === undefined || date.mdy === undefined) this.onlyIn[date.dmy ? "dmy" : "mdy"].add(cell, line);
    else {
      this.unsureDates.add(cell, line);
      this.areDatesDotted &&= date.isDotted;
    }
    if (date.hasUnsureCentury) this.unsureCenturies.add(cell, line);
    return true;
  }
}
