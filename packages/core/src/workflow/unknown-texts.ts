import type { Rows } from "@svm/features";
import { type UnknownTexts, unknownTexts } from "@svm/features/internal";
import { counted, describe, remedy, type Warning, warning } from "@svm/linalg";
import type { AnyModel } from "@svm/model";

const LISTED = 10;

/**
 * For each text column, a warning with the `rows` that have no term that training saw, as empty text and other languages
 * have none. The message gives their `lines` in the file, if there are any.
 */
export function findUnknownTexts(model: AnyModel, X: Rows, lines?: readonly number[]): (Warning & UnknownTexts)[] {
  return unknownTexts(model.state.steps[0], X).map(({ column, rows }) => {
    const places = rows.slice(0, LISTED).map((row) => lines?.[row] ?? row);
    const listed = `${lines ? "line" : "row"}${rows.length > 1 ? "s" : ""} ${places.join(", ")}${rows.length > LISTED ? ", …" : ""}`;
    const finding = `${column === undefined ? "The text" : describe(column)} has no term that training saw in ${counted(rows.length, "row")} (${listed}), so the prediction there owes nothing to it.`;
    return { ...warning("NO_KNOWN_TERM", finding, remedy("Check them by hand, or train on such texts")), column, rows };
  });
}
