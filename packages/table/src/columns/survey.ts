import { type DateReadings, readDate } from "../cells/dates.js";
import type { MissingWords } from "../cells/missing.js";
import { isCode, type NumberReadings, readMeasure, readNumber } from "../cells/numbers.js";
import { PlainNumber } from "../cells/plain-number.js";
import type { Cells } from "./table.js";

/** A column with more distinct values or units than this does not hold categories. */
const FEW = 40;
/** Categories and dates repeat, so what was found of this many cells is remembered. */
const MAX_REMEMBERED = 5000;

const plain = /* @__PURE__ */ new PlainNumber();

/** How many cells are of one kind, and the first of them. */
export class Tally {
  count = 0;
  cell = "";
  row = 0;

  add(cell: string, row: number): void {
    if (this.count++ > 0) return;
    this.cell = cell;
    this.row = row;
  }
}

/** The one of two spellings that more cells need, if any cell does. */
export function majority<Value extends string>(votes: Readonly<Record<Value, Tally>>): Value | undefined {
  const [first, second] = Object.keys(votes) as Value[];
  if (votes[first].count + votes[second].count === 0) return undefined;
  return votes[first].count >= votes[second].count ? first : second;
}

export function unanimous<Value>(votes: readonly (Value | undefined)[]): Value | undefined {
  const cast = new Set(votes.filter((vote) => vote !== undefined));
  return cast.size === 1 ? [...cast][0] : undefined;
}

/** Counts of each kind of cell in a column, made in one pass. It decides nothing. */
export class Survey {
  /** Cells that hold something, but would be missing among numbers. */
  dashes = 0;
  hasBooleans = false;
  /** What is neither a number, a date nor a boolean. */
  readonly words = new Tally();

  /** Numbers that read the same under both decimal marks, under only one, or differently (1.234 and 1,234). */
  readonly wholes = new Tally();
  readonly onlyWith = { ".": new Tally(), ",": new Tally() };
  readonly unsureWith = { ".": new Tally(), ",": new Tally() };
  readonly units = new Map<string, Tally>();
  /** The whole numbers that would lose digits as numbers. */
  readonly codes = new Tally();
  /** The words that are a number and a unit of measure, surveyed as numbers. */
  measures: Survey | undefined;

  /** Dates that read the same in both orders, in only one, or differently. */
  readonly plainDates = new Tally();
  readonly onlyIn = { dmy: new Tally(), mdy: new Tally() };
  readonly unsureDates = new Tally();
  readonly unsureCenturies = new Tally();
  areDatesDotted = true;

  /** By row, the plain numbers of a file's text, with NaN for any other cell, and which decimal marks they had. */
  scanned: Float64Array | undefined;
  hasPlainPoints = false;
  hasPlainCommas = false;

  /** Fractions that came as numbers, and so show no decimal mark. */
  #unspelt = 0;
  /** The row in which each plain fraction first came, while they are few. */
  readonly #fractions = new Map<string, number>();
  /** The tally of each word or date that counts in that tally alone. */
  readonly #remembered = new Map<string, Tally>();

  /** Unless a type is forced on the column, the count stops once most of its cells are known to be words. */
  static of(cells: Cells, missing: MissingWords, isForced: boolean): Survey {
    const survey = new Survey();
    for (let row = 0; row < cells.length; row++) {
      if (!missing.hasNumbers && cells.scan?.(row, plain)) survey.#addPlain(cells, row);
      else survey.#add(cells, row, missing);
      if (row % 1024 === 1023 && !isForced && 2 * (survey.words.count - (survey.measures?.numbers ?? 0)) > cells.length)
        break;
    }
    return survey;
  }

  get numbers(): number {
    const { wholes, onlyWith, unsureWith } = this;
    const marked = onlyWith["."].count + onlyWith[","].count + unsureWith["."].count + unsureWith[","].count;
    return wholes.count + marked + this.#unspelt;
  }

  get dates(): number {
    return this.plainDates.count + this.onlyIn.dmy.count + this.onlyIn.mdy.count + this.unsureDates.count;
  }

  get filled(): number {
    return this.numbers + this.dates + this.words.count;
  }

  /** Two cells such as 1.1 and 1.10, in a column whose few values repeat as labels do. */
  get twins(): { short: string; long: string; row: number } | undefined {
    if (this.#fractions.size > Math.min(FEW, this.numbers / 2)) return undefined;
    for (const [long, row] of this.#fractions) {
      const short = long.replace(/0+$/, "");
      if (short !== long && this.#fractions.has(short)) return { short, long, row };
    }
    return undefined;
  }

  #add(cells: Cells, row: number, missing: MissingWords): void {
    const cell = cells.at(row) ?? "";
    if (typeof cell === "number") {
      if (Number.isInteger(cell)) this.wholes.count++;
      else if (!Number.isNaN(cell)) this.#unspelt++;
    } else if (typeof cell === "string" || typeof cell === "bigint") {
      const text = String(cell).trim();
      if (text === "" || (missing.hasNumbers && missing.has(text))) return;
      if (plain.read(text)) this.#addPlain(cells, row);
      else this.#addOther(text, row, missing);
    } else if (cell instanceof Date) this.plainDates.count++;
    else if (typeof cell === "boolean") this.hasBooleans = true;
    else this.words.count++;
  }

  /** For the number that was just read. */
  #addPlain(cells: Cells, row: number): void {
    const { mark } = plain;
    let tally = this.wholes;
    if (mark !== undefined) {
      const tallies = plain.couldBeGrouped ? this.unsureWith : this.onlyWith;
      tally = mark === "." ? tallies["."] : tallies[","];
      if (mark === ".") this.hasPlainPoints = true;
      else this.hasPlainCommas = true;
      if (this.#fractions.size <= FEW && !plain.hasExponent) {
        const cell = cells.at(row) as string;
        if (!this.#fractions.has(cell)) this.#fractions.set(cell, row);
      }
    }
    if (tally.count > 0) tally.count++;
    else tally.add(String(cells.at(row)), row);
    if (!cells.scan) return;
    this.scanned ??= new Float64Array(cells.length).fill(NaN);
    this.scanned[row] = plain.value;
  }

  #addOther(cell: string, row: number, missing: MissingWords): void {
    let tally = this.#remembered.get(cell);
    if (tally) return void tally.add(cell, row);
    if (missing.hasAmongValues(cell)) {
      this.dashes += missing.has(cell) ? 0 : 1;
      return;
    }
    if (this.#addNumber(cell, row, readNumber)) return;
    const date = readDate(cell);
    tally = date ? this.#tallyOf(date) : this.words;
    tally.add(cell, row);
    if (date?.hasUnsureCentury) return void this.unsureCenturies.add(cell, row);
    if (!date) {
      this.measures ??= new Survey();
      if (this.measures.units.size <= FEW && this.measures.#addNumber(cell, row, readMeasure)) return;
    }
    if (this.#remembered.size < MAX_REMEMBERED) this.#remembered.set(cell, tally);
  }

  #addNumber(cell: string, row: number, read: (cell: string) => NumberReadings | undefined): boolean {
    const isCodeCell = isCode(cell);
    const number = isCodeCell ? { ".": 0, ",": 0, unit: "" } : read(cell);
    if (!number) return false;
    if (isCodeCell) this.codes.add(cell, row);
    if (number["."] === number[","] && !/[.,]\d|\d[.,]/.test(cell)) this.wholes.add(cell, row);
    else if (Number.isNaN(number[","])) this.onlyWith["."].add(cell, row);
    else if (Number.isNaN(number["."])) this.onlyWith[","].add(cell, row);
    else this.unsureWith[cell.includes(",") ? "," : "."].add(cell, row);
    if (number.unit !== "") {
      const tally = this.units.get(number.unit) ?? new Tally();
      tally.add(cell, row);
      this.units.set(number.unit, tally);
    }
    return true;
  }

  #tallyOf({ dmy, mdy, isDotted }: DateReadings): Tally {
    if (dmy === mdy) return this.plainDates;
    if (dmy === undefined || mdy === undefined) return this.onlyIn[dmy ? "dmy" : "mdy"];
    this.areDatesDotted &&= isDotted;
    return this.unsureDates;
  }
}
