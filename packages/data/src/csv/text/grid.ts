import type { Cells, PlainNumber } from "@svm/table/internal";
import { cellIn, type TextRecord } from "./tokenizer.js";

/** The cells of a table, as places in the text that they came from. */
export class Grid {
  /** Each row's first line. */
  readonly lines: number[] = [];
  /** The text that each row lies in. */
  readonly texts: string[] = [];
  /** Row after row, where each cell starts and ends. */
  readonly bounds: Int32Array;
  readonly width: number;

  /** For up to `capacity` rows. */
  constructor(width: number, capacity: number) {
    this.width = width;
    this.bounds = new Int32Array(2 * width * capacity);
  }

  /** A row that lacks some cells gets blank ones. */
  add(text: string, bounds: readonly number[], count: number, line: number): void {
    const first = 2 * this.width * this.lines.length;
    const length = 2 * Math.min(count, this.width);
    for (let k = 0; k < length; k++) this.bounds[first + k] = bounds[k];
    this.texts.push(text);
    this.lines.push(line);
  }

  addRecord({ cells, line }: TextRecord): void {
    const bounds: number[] = [];
    let end = 0;
    for (const cell of cells) {
      bounds.push(end, end + cell.length);
      end += cell.length;
    }
    this.add(cells.join(""), bounds, cells.length, line);
  }

  column(k: number): Cells<string> {
    return new GridColumn(this, k);
  }
}

class GridColumn implements Cells<string> {
  readonly length: number;
  readonly #texts: readonly string[];
  readonly #bounds: Int32Array;
  readonly #stride: number;

  constructor({ texts, bounds, width }: Grid, k: number) {
    this.length = texts.length;
    this.#texts = texts;
    this.#bounds = bounds.subarray(2 * k);
    this.#stride = 2 * width;
  }

  at(row: number): string {
    const at = row * this.#stride;
    return cellIn(this.#texts[row], this.#bounds[at], this.#bounds[at + 1]);
  }

  scan(row: number, number: PlainNumber): boolean {
    const at = row * this.#stride;
    return number.read(this.#texts[row], this.#bounds[at], this.#bounds[at + 1]);
  }
}
