import type { ComponentChildren, VNode } from "preact";
import { hasMultipliers, optionsOf, type Settings, taskOf } from "../scene/settings.js";

/** Each mark that these settings put on the plot: the class of its key, and its name. */
function keysOf(settings: Settings): [string, string][] {
  const task = taskOf(settings);
  const { C, loss, probability } = optionsOf(settings);
  const boundary = probability ? "Equal probability" : "Boundary";
  const keys: [string, string][] = [["key-boundary", task === "regression" ? "Prediction" : boundary]];
  if (task !== "one-class" && settings.estimator !== "Perceptron")
    keys.push(["key-margin", task === "classes" ? "Margins ±1" : "Tube ±ε"], ["key-slack", "Slack ξ"]);
  if (!hasMultipliers(settings)) return keys;
  if (C === Infinity || loss === "squaredHinge") return [...keys, ["key-free", "Support vector"]];
  return [...keys, ["key-free", "Free SV"], ["key-bounded", "Bounded SV"]];
}

export function Legend({ settings, children }: { settings: Settings; children: ComponentChildren }): VNode {
  return (
    <div class="legend">
      {keysOf(settings).map(([key, name]) => (
        <span key={key}>
          <i class={key} />
          {name}
        </span>
      ))}
      {children}
    </div>
  );
}
