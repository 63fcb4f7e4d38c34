import type { Settings } from "@svm/model";
import type { Learner } from "./learner.js";

/** Where a fit ran is no part of how it was made, and a table's spelling is saved with its columns. */
const NOT_KEPT = ["threads", "backend", "dialect"];

export function settingsOf(
  { name, options, steps = [] }: Pick<Learner, "name" | "options" | "steps">,
  more: Pick<Settings, "lists" | "training">,
): Settings {
  const kept = (all: object): object =>
    Object.fromEntries(Object.entries(all).filter(([option]) => !NOT_KEPT.includes(option)));
  const settings = {
    estimator: name,
    options: kept(options),
    steps: steps.slice(0, -1).map((step) => ({ name: step.name, options: kept(step.options) })),
    lists: more.lists?.length ? more.lists : undefined,
    training: more.training,
  };
  const plain = (_key: string, value: unknown): unknown =>
    value === Infinity || typeof value === "bigint" ? String(value) : value;
  return JSON.parse(JSON.stringify(settings, plain));
}
