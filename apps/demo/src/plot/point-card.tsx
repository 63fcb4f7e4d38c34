import type { KktState } from "@svm/core";
import type { VNode } from "preact";
import { PLOT_EXTENT, type RowFacts } from "../fitting/messages.js";
import { figure, percent } from "../format.js";
import type { Point } from "../scene/scene.js";
import type { Grip } from "./use-selection.js";

const STATES: Record<KktState, [name: string, condition: string]> = {
  inactive: ["Not a support vector", "α = 0, so at the optimum it has no slack"],
  free: ["Free support vector", "α is between its bounds, so at the optimum it is on its margin"],
  bounded: ["Bounded support vector", "α is at its upper bound, so it may have slack"],
  excluded: ["Left out", "It took no part in the fit"],
};
const SQUARED_HINGE = ["Support vector", "The squared hinge puts no upper bound on α. At the optimum, α = 2Cξ"];

interface PointCardProps {
  readonly point: Point;
  readonly facts: RowFacts | undefined;
  readonly isSquaredHinge: boolean;
  readonly grip: Grip | undefined;
  onClose(): void;
}

function Figures({ alpha, slack, decision }: RowFacts): VNode {
  const figures = [
    ["α", alpha],
    ["ξ", slack],
    ["f(x)", decision],
  ] as const;
  return (
    <p class="point-figures">
      {figures.map(
        ([symbol, value]) => value !== undefined && <span key={symbol}>{`${symbol} = ${figure(value)} `}</span>,
      )}
    </p>
  );
}

export function PointCard({ point: { x, y }, facts, isSquaredHinge, grip, onClose }: PointCardProps): VNode {
  const describe = (state: KktState | undefined): string[] =>
    state === undefined ? ["Point", ""] : state === "free" && isSquaredHinge ? SQUARED_HINGE : STATES[state];
  const [name, condition] = describe(facts?.machines ? undefined : facts?.state);
  const style = {
    "--across": `${50 + (50 * x) / PLOT_EXTENT}%`,
    "--down": `${50 - (50 * y) / PLOT_EXTENT}%`,
    "--shift": y > 0 ? "32px" : "calc(-100% - 32px)",
  };
  return (
    <div class="point-card" style={style}>
      {grip === "tapped" && (
        <button type="button" aria-label="Close the card" onClick={onClose}>
          ×
        </button>
      )}
      <strong>{grip === "held" ? `${name}, picked up` : name}</strong>{" "}
      <small>
        ({figure(x)}, {figure(y)})
      </small>
      {facts && !facts.machines && <Figures {...facts} />}
      {facts?.machines?.map((machine) => (
        <div key={machine.name}>
          <small>
            {machine.name}
            {machine.state && `: ${describe(machine.state)[0].toLowerCase()}`}
          </small>
          <Figures {...machine} />
        </div>
      ))}
      {facts?.probability !== undefined && <p>Probability of its class: {percent(facts.probability)}</p>}
      <small>{condition}</small>
    </div>
  );
}
