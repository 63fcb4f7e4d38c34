import { forEachRow, type Matrix, storedValues } from "./matrix.js";

/** Up to this many columns, or a few per stored value, a table with an entry for each is affordable. */
const TABLE_COLUMNS = 1 << 16;

function markUsed(columns: Int32Array, values: Float64Array, used: Uint8Array): void {
  for (let k = 0; k < values.length; k++) if (values[k] !== 0) used[columns[k]] = 1;
}

/**
 * Maps a list of column numbers, in ascending order, to the positions 0, 1, 2 … Time and memory then depend on the
 * columns in use, and not on the width of the matrix, which feature hashing can make a billion.
 */
export class ColumnIndex {
  readonly columns: Int32Array;
  /** Made at the first search, and `null` where it would be too large. */
  #table: Int32Array | null | undefined;

  constructor(columns: Int32Array) {
    this.columns = columns;
  }

  /** The columns that hold a value other than zero. */
  static of(matrix: Matrix): ColumnIndex {
    const stored = storedValues(matrix);
    if ("indices" in matrix && matrix.cols > TABLE_COLUMNS + 4 * stored.length) {
      const sorted = matrix.indices.filter((_, at) => stored[at] !== 0).sort();
      return new ColumnIndex(sorted.filter((column, at) => at === 0 || column !== sorted[at - 1]));
    }
    const used = new Uint8Array(matrix.cols);
    if ("indices" in matrix) markUsed(matrix.indices, stored, used);
    else forEachRow(matrix, (_row, columns, values) => markUsed(columns, values, used));
    const columns: number[] = [];
    for (let column = 0; column < used.length; column++) if (used[column]) columns.push(column);
    return new ColumnIndex(new Int32Array(columns));
  }

  /** The column's position in the list, or −1. */
  positionOf(column: number): number {
    const table = this.#table === undefined ? this.#makeTable() : this.#table;
    if (table) return column < table.length ? table[column] : -1;
    let low = 0;
    let high = this.columns.length - 1;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.columns[middle] < column) low = middle + 1;
      else high = middle;
    }
    return this.columns[low] === column ? low : -1;
  }

  #makeTable(): Int32Array | null {
    const { columns } = this;
    const width = columns.length > 0 ? columns[columns.length - 1] + 1 : 0;
    const table = width > TABLE_COLUMNS + 16 * columns.length ? null : new Int32Array(width).fill(-1);
    for (let position = 0; table && position < columns.length; position++) table[columns[position]] = position;
    this.#table = table;
    return table;
  }
}
