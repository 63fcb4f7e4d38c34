import { schemaOf, schemaReader, type UsedColumn } from "@svm/table/internal";
import type { Rows } from "../input.js";
import type { Step } from "../step.js";
import { TextEncoding, toDocuments } from "../text/encoding.js";
import { TableEncoding } from "./encoding.js";

/** The rows whose text has no term that training saw, so that their predictions owe nothing to it. */
export interface UnknownTexts {
  /** Absent for a model of bare strings. */
  readonly column?: string;
  readonly rows: readonly number[];
}

/** For a model's first step. An empty cell counts, unless training had those too, and other columns to go by. */
export function unknownTexts(step: Step | undefined, X: Rows): UnknownTexts[] {
  const where = (flags: readonly boolean[], column?: string): UnknownTexts[] => {
    const rows = [...flags.keys()].filter((row) => !flags[row]);
    return rows.length > 0 ? [{ column, rows }] : [];
  };
  if (step instanceof TextEncoding) return where(step.knows(toDocuments(X)));
  if (!(step instanceof TableEncoding) || step.texts.size === 0) return [];
  const schema = schemaOf(step.table, step.spelling);
  const read = schemaReader(schema)(X as readonly object[]);
  const isAlone = step.table.filter(({ type }) => type !== "ignore").length === 1;
  return step.table.flatMap((column, k) => {
    if (column.type !== "text") return [];
    const cells = read(schema.columns[k] as UsedColumn<"text">);
    const known = (step.texts.get(column.name) as TextEncoding).knows(cells.map((text) => text ?? ""));
    const mayBeEmpty = column.missing > 0 && !isAlone;
    return where(
      known.map((isKnown, row) => isKnown || (mayBeEmpty && cells[row] === null)),
      column.name,
    );
  });
}
