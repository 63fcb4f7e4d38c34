import { BOOLEAN, checkOptions } from "@svm/linalg";
import type { FittedModel } from "../models/fitted-model.js";
import { checkModel } from "../models/fitted-model.js";
import { savedForm, saveState } from "../state/saved-form.js";
import type { ModelState } from "../state/state.js";
import { compactState, roundedState } from "./compact.js";
import { writeBytes } from "./save-bytes.js";

/** For `toBytes` and `toJson`. With neither option, nothing is lost. */
export interface SaveOptions {
  /** Leaves out what only `explain`, `certify` and a warm start need. Predictions stay the same. */
  readonly compact?: boolean;
  /** Also rounds the support vectors, coefficients and weights to float32. */
  readonly float32?: boolean;
}

/** The whole model as a safetensors file, which `loadModel` opens. */
export function toBytes(model: FittedModel, options: SaveOptions = {}): Uint8Array<ArrayBuffer> {
  return writeBytes(savedForm(stateToSave("toBytes", model, options, Math.fround), true));
}

/** `JSON.stringify(model)`, with the options of `toBytes`. */
export function toJson(model: FittedModel, options: SaveOptions = {}): string {
  return JSON.stringify(saveState(stateToSave("toJson", model, options, toFloat32Digits)));
}

function stateToSave(
  owner: string,
  model: FittedModel,
  options: SaveOptions,
  round: (value: number) => number,
): ModelState {
  const { state, runtime } = checkModel(model);
  const { compact, float32 } = checkOptions(owner, options, { compact: BOOLEAN, float32: BOOLEAN });
  if (float32) return roundedState(compactState(state), round, runtime);
  return compact ? compactState(state) : state;
}

/** A short decimal that is the same float32. The float32 itself would print with 17 digits. */
function toFloat32Digits(value: number): number {
  if (Number.isInteger(value) && Math.abs(value) <= 2 ** 24) return value;
  const rounded = Math.fround(value);
  for (let digits = 7; ; digits++) {
    const short = Number(rounded.toPrecision(digits));
    if (Math.fround(short) === rounded) return short;
  }
}
