import type { Decimal } from "../data.js";
import { readDate } from "./dates.js";
import type { MissingWords } from "./missing.js";
import { isCode, PLAIN_FRACTION, readNumber, SHORT_WHOLE } from "./numbers.js";

/** How many cells are of one kind, and the first of them. */
export class Tally {
  count = 0;
  cell = "";
  line = 0;

  add(cell: string, line: number): void {
    if (this.count++ === 0) [this.cell, this.line] = [cell, line];
  }
}

/** The evidence in a column's cells. */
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
    else if (!this.#addNumber(cell, line) && !this.#addDate(cell, line)) this.words.add(cell, line);
  }

  #addFraction(mark: Decimal, cell: string, line: number): void {
    const couldBeGrouped = cell[cell.length - 4] === mark && /^-?[1-9]\d{0,2}[.,]/.test(cell);
    (couldBeGrouped ? this.unsureWith : this.onlyWith)[mark].add(cell, line);
  }

  #addNumber(cell: string, line: number): boolean {
    const isCodeCell = isCode(cell);
    const number = isCodeCell ? { ".": 0, ",": 0, unit: "" } : readNumber(cell);
    if (!number) return false;
    if (isCodeCell) this.codes++;
    if (number["."] === number[","] && !/[.,]/.test(cell)) this.wholes.add(cell, line);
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
