import { describe } from "@svm/linalg";
import type { CellFormat } from "@svm/table";
import { cellsByName, readMeasure, readNumber } from "@svm/table/internal";
import { flag, isOutside, type RowFlag, rangeFlag, scaleFlags, slackAfter, textFlags } from "../flags.js";
import type { Rows } from "../input.js";
import type { QuantityColumn, VectorColumn } from "../table-columns.js";
import type { TableEncoding } from "./encoding.js";

const DAY_MS = 86_400_000;
/** Dates fill their range evenly, so a small sample hides no tail. */
const DATE_SLACK = 0.1;
/** In a column that had no unit, a currency's sign changes nothing, but one of these may. */
const MEASURE = /^[\p{L}°℃℉][^$]*$/u;

type Formats = Readonly<Record<string, CellFormat>>;

/** Column by column. `formats` has the units that a file's reader took off its cells. */
export function checkTableRows(encoding: TableEncoding, X: Rows, trainingRows: number, formats: Formats): RowFlag[] {
  const { rows, flags } = withoutUnseenUnits(encoding, X, formats);
  const read = encoding.readerOf(rows);
  const used = encoding.table.filter((column) => column.type !== "ignore");
  const others = used.flatMap((column): RowFlag[] => {
    const { name } = column;
    const cells = read(column);
    if (column.type === "vector") return vectorFlags(column, cells as (ArrayLike<number> | null)[], trainingRows);
    if (column.type === "text") {
      const known = encoding.texts.get(name)?.knows(cells.map((text) => (text ?? "") as string)) ?? [];
      const mayBeEmpty = column.missing > 0 && used.length > 1;
      return textFlags(
        known.map((isKnown, row) => isKnown || (mayBeEmpty && cells[row] === null)),
        name,
      );
    }
    if (column.type !== "category") return rangeFlags(column, cells as (number | null)[], trainingRows);
    const find = encoding.finderOf(column);
    return cells.flatMap((text, row) =>
      text === null || find(text as string) !== undefined
        ? []
        : flag(
            row,
            "UNSEEN_CATEGORY",
            name,
            `has a value that training never saw, or saw too seldom to keep: ${describe(text)}`,
          ),
    );
  });
  return [...flags, ...others];
}

function rangeFlags(column: QuantityColumn, values: readonly (number | null)[], trainingRows: number): RowFlag[] {
  const { name, type, range, trend, centre, spread } = column;
  if (trend === false) return [];
  if (!range) {
    const isScaled = centre !== 0 || spread !== 1;
    const isMarker = (value: number): boolean => Math.fround(value) === column.marker;
    return values.flatMap((value, row) =>
      isScaled && value !== null && !isMarker(value)
        ? scaleFlags(row, name, (value - centre) / spread, trainingRows)
        : [],
    );
  }
  const slack = type === "date" ? DATE_SLACK : slackAfter(trainingRows);
  const shown = (value: number): unknown =>
    type === "date" ? new Date(value * DAY_MS).toJSON()?.slice(0, 10) : type === "time" ? `${value} s` : value;
  return values.flatMap((value, row) =>
    value !== null && isOutside(value, range[0], range[1], slack)
      ? rangeFlag(row, name, [value, ...range].map(shown))
      : [],
  );
}

/** The entries share one range. With one each, a long vector would nearly always have an entry past its own. */
function vectorFlags(
  { name, range }: VectorColumn,
  vectors: readonly (ArrayLike<number> | null)[],
  trainingRows: number,
): RowFlag[] {
  if (!range) return [];
  const slack = slackAfter(trainingRows);
  return vectors.flatMap((vector, row) => {
    for (let k = 0; vector && k < vector.length; k++)
      if (isOutside(vector[k], range[0], range[1], slack)) return rangeFlag(row, name, [vector[k], ...range]);
    return [];
  });
}

/** The rows with `null` for each number in another unit than its column's, which could not be read. */
function withoutUnseenUnits(encoding: TableEncoding, X: Rows, formats: Formats): { rows: object[]; flags: RowFlag[] } {
  const { table, spelling } = encoding;
  const given = encoding.namedRows(X);
  const names = table.map(({ name }) => name);
  const cellsOf = cellsByName(given, names);
  const formatsOf = cellsByName([formats], names);
  const rows = [...given];
  const flags: RowFlag[] = [];
  for (const { name } of table.filter(({ type }) => type === "number")) {
    const trained = spelling.formats[name]?.unit;
    const [format] = formatsOf(name) as (CellFormat | undefined)[];
    for (const [row, cell] of cellsOf(name).entries()) {
      const text = typeof cell === "string" ? cell.trim() : "";
      const written = (readNumber(text) ?? readMeasure(text))?.unit;
      const unit = written || (typeof cell === "number" && format?.unit);
      if (!unit || (trained ? unit === trained : !MEASURE.test(unit))) continue;
      flags.push(flag(row, "UNSEEN_UNIT", name, `had ${trained || "no unit"} in training, but is in ${unit}`));
      if (written) rows[row] = { ...rows[row], [name]: null };
    }
  }
  return { rows, flags };
}
