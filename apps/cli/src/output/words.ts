// The words that speak most for each class of a linear model.

import { type AnyModel, type Feature, featuresOf, type Label } from "@svm/core";

export interface ClassWords {
  /** A regression has "higher" and "lower". */
  readonly label: Label;
  /** Heaviest first. */
  readonly terms: readonly { readonly name: string; readonly weight: number }[];
}

const SHOWN_WORDS = 10;
/** Each machine has a weight for every feature, so more of them would take minutes. */
export const MAX_SUMMED_MACHINES = 2000;

export function isTerm({ type }: Feature): boolean {
  return type === "words" || type === "chars" || type === "hashed";
}

/** `undefined` unless the model is linear in the terms of a text. Runs of characters are listed only if it has no words. */
export function heaviestWords(model: AnyModel): ClassWords[] | undefined {
  if (model.kernel.type !== "linear") return undefined;
  const features = featuresOf(model);
  const texts = model.table?.filter(({ type }) => type === "text") ?? [];
  if (features.hasFeatureMap || (texts.length === 0 && !isTerm(features.at(0)))) return undefined;
  const sides = sidesOf(model);
  const columns = [...features.weights().keys()];
  const ofType = (type: Feature["type"]): number[] => columns.filter((column) => features.at(column).type === type);
  const listed = [ofType("words"), ofType("chars")].find(({ length }) => length > 0);
  if (!sides || !listed) return undefined;
  const prefix = texts.length === 1 ? `${texts[0].name}: `.length : 0;
  const nameOf = (column: number): string => {
    const { name, type } = features.at(column);
    return type === "chars" && !name.endsWith('"') ? JSON.stringify(name.slice(prefix)) : name.slice(prefix);
  };
  return sides.map(([label, signs]) => {
    const sums = new Float64Array(listed.length);
    for (const [machine, sign] of signs) {
      const weights = features.weights(machine);
      for (const [k, column] of listed.entries()) sums[k] += sign * (weights.get(column) ?? 0);
    }
    const heaviest = [...listed.keys()].filter((k) => sums[k] > 0).sort((a, b) => sums[b] - sums[a]);
    return { label, terms: heaviest.slice(0, SHOWN_WORDS).map((k) => ({ name: nameOf(listed[k]), weight: sums[k] })) };
  });
}

type Side = [label: Label, signs: [machine: number, sign: number][]];

/** For each class, the machines that decide on it, and whether a positive decision is for it. */
function sidesOf(model: AnyModel): Side[] | undefined {
  const labels = "classes" in model ? model.classes : model.kind === "regressor" ? ["lower", "higher"] : [-1, 1];
  if (model.kind === "multi-label") return labels.map((label, k): Side => [label, [[k, 1]]]);
  if (labels.length === 2) return labels.map((label, k): Side => [label, [[0, k === 0 ? -1 : 1]]]);
  if (!/smo|active-set/.test(model.report.solver)) return labels.map((label, k): Side => [label, [[k, 1]]]);
  if (labels.length ** 2 > MAX_SUMMED_MACHINES) return undefined;
  const sides = labels.map((label): Side => [label, []]);
  for (let first = 0, pair = 0; first < labels.length; first++) {
    for (let second = first + 1; second < labels.length; second++, pair++) {
      sides[first][1].push([pair, -1]);
      sides[second][1].push([pair, 1]);
    }
  }
  return sides;
}
