// Reads the optional fields that no prediction depends on.

import { FINITE, OBJECT } from "@svm/linalg";
import { copyData, type Field } from "@svm/linalg/internal";
import type { Profile } from "../state/profile.js";
import type { Settings } from "../state/settings.js";
import type { Sureness } from "../state/sure.js";

export function readProfile(field: Field, width: number): Profile | undefined {
  if (field.value === undefined) return undefined;
  const columns = field.get("columns").rising(width);
  return {
    columns,
    means: field.get("means").numbers(columns.length),
    least: field.get("least").numbers(columns.length + 1),
    most: field.get("most").numbers(columns.length + 1),
  };
}

export function readSureness(field: Field): Sureness | undefined {
  if (field.value === undefined) return undefined;
  return {
    minAccuracy: field.get("minAccuracy").number(),
    cutoff: field.get("cutoff").orNull(FINITE),
    share: field.get("share").number(),
    accuracy: field.get("accuracy").orNull(FINITE),
  };
}

/** Only the outline is checked. The options are checked when `refit` builds an estimator from them. */
export function readSettings(field: Field): Settings | undefined {
  if (field.value === undefined) return undefined;
  field.get("estimator").text();
  field.get("options").as(OBJECT);
  for (const step of field.get("steps").items()) {
    step.get("name").text();
    step.get("options").as(OBJECT);
  }
  if (field.get("lists").value !== undefined) field.get("lists").items();
  if (field.get("training").value !== undefined) field.get("training").as(OBJECT);
  return copyData(field.value as Settings);
}
