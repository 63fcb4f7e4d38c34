import type { KktState } from "@svm/core";
import type { VNode } from "preact";
import { PLOT_EXTENT, type RowFacts } from "../fitting/messages.js";
import { figure, percent } from "../format.js";
import type { Point } from "../scene/scene.js";

const STATES: Record<KktState, [name: string, condition: string]> = {
  inactive: ["Not a support vector", "α = 0, so at the optimum it clears its margin"],
  free: ["Free support vector", "α is between its bounds, so at the optimum it is on its margin"],
  bounded: ["Bounded support vector", "α is at its bound, so it may fall short of its margin"],
  excluded: ["Left out", "It took no part in the fit"],
};

export function PointCard({ point: { x, y }, facts }: { point: Point; facts: RowFacts | undefined }): VNode {
  const [name, condition] = facts?.state ? STATES[facts.state] : ["Point", ""];
  const figures = [
    ["α", facts?.alpha],
    ["ξ", facts?.slack],
    ["f(x)", facts?.decision],
  ] as const;
  const across = 50 + (50 * x) / PLOT_EXTENT;
  // Shifting the card by its own share of the width keeps it inside the plot.
  const style = {
    left: `${across}%`,
    top: `${50 - (50 * y) / PLOT_EXTENT}%`,
    translate: `-${across}% ${y > 0 ? "22px" : "calc(-100% - 22px)"}`,
  };
  return (
    <div class="point-card" style={style}>
      <strong>{name}</strong>{" "}
      <small>
        ({figure(x)}, {figure(y)})
      </small>
      <p class="point-figures">
        {figures.map(
          ([symbol, value]) => value !== undefined && <span key={symbol}>{`${symbol} = ${figure(value)} `}</span>,
        )}
      </p>
      {facts?.probability !== undefined && <p>Probability of its class: {percent(facts.probability)}</p>}
      <small>{condition}</small>
    </div>
  );
}
