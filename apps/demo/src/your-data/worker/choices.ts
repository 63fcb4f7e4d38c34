// What `trainModel` chose from the data, in the page's words.

import type { AnyModel, Note, TrainedModel } from "@svm/core";
import { counted, describe } from "@svm/linalg";
import type { TrainingResult } from "../messages.js";
import type { ModelSettings } from "../settings.js";
import type { Dataset } from "./read-file.js";
import { withControls } from "./remedies.js";

const SPLIT_CODES = ["TIME_ORDER", "GROUPED", "COPIES"];

export function choicesOf(
  trained: TrainedModel<AnyModel>,
  dataset: Dataset,
  settings: ModelSettings,
): Pick<TrainingResult, "split" | "notes"> {
  const worded = (notes: readonly Note[]): string[] => notes.map((note) => withControls(note, settings));
  const reasons = trained.notes.filter(({ code }) => SPLIT_CODES.includes(code));
  // The search has a card of its own, which names its score.
  const others = trained.notes.filter((note) => !reasons.includes(note) && note.code !== "SEARCH_METRIC");
  return { split: [...splitOf(trained, dataset), ...worded(reasons)], notes: worded(others) };
}

/** Which rows were held out. It gives the reason too, where no note does. */
function splitOf({ heldOut, notes, model }: TrainedModel<AnyModel>, dataset: Dataset): string[] {
  if (!heldOut) return [];
  const { data, options, isTimeIndexed } = dataset;
  const found = (code: string): string | undefined => notes.find((note) => note.code === code)?.column;
  const time = options.orderBy || found("TIME_ORDER");
  const group = options.group || found("GROUPED");
  const rows = counted(heldOut.indices.length, "row");
  const groups = group === undefined ? "" : `, in whole groups of ${describe(group)}`;
  if (time !== undefined) {
    const source = isTimeIndexed ? " That column is the file's index of dates." : "";
    return [`The score is from the latest ${rows} by ${describe(time)}${groups}.${source}`];
  }
  const shares = group === undefined && model.kind !== "regressor" ? ", with each class's share kept" : "";
  const isGrouped = group !== undefined || notes.some(({ code }) => code === "COPIES");
  const sought = [
    options.orderBy === undefined && "orders the rows in time",
    options.group === undefined && !isGrouped && "groups them",
  ].filter(Boolean);
  const reason = "rows" in data && sought.length > 0 ? ` No column was found that ${sought.join(" or ")}.` : "";
  return [`The score is from ${rows} chosen at random${groups}${shares}.${reason}`];
}
