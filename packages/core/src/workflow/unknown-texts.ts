import type { Rows } from "@svm/features";
import { counted, type Warning, warning } from "@svm/linalg";
import type { AnyModel } from "@svm/model";

/** The `NO_KNOWN_TERMS` flags of `checkRows` as one warning, which gives the first one's line in the file. */
export function findUnknownTexts(model: AnyModel, X: Rows, lines?: readonly number[]): Warning[] {
  const flags = model.checkRows(X).filter(({ code }) => code === "NO_KNOWN_TERMS");
  if (flags.length === 0) return [];
  const [{ code, row, message }] = flags;
  const place = lines ? `line ${lines[row]}` : `row ${row}`;
  return [warning(code, `${message} This flags ${counted(flags.length, "row")}, from ${place}.`)];
}
