import type { VNode } from "preact";
import type { RowFacts } from "../fitting/messages.js";
import type { Point } from "../scene/scene.js";

const across = (margin: number): number => 116 + 54 * margin;
const up = (loss: number): number => 94 - 30 * loss;

export function LossFigure({ points, rows }: { points: readonly Point[]; rows: readonly RowFacts[] }): VNode {
  const positive = Math.max(...points.map(({ label }) => label));
  const margins = rows.map(({ decision = Number.NaN }, row) => (points[row].label === positive ? decision : -decision));
  const dots = margins
    .filter((margin) => margin >= -2 && margin <= 3)
    .map((margin) => `M${across(margin)} ${up(Math.max(0, 1 - margin))}h0`);
  return (
    <figure class="chart">
      <svg
        viewBox="0 0 280 112"
        role="img"
        aria-label="Hinge loss and 0-1 loss against y f(x), with each point on the hinge"
      >
        <path class="second dashed" d={`M${across(-2)} ${up(1)}H${across(0)}V${up(0)}H${across(3)}`} />
        <path class="first" d={`M${across(-2)} ${up(3)}L${across(1)} ${up(0)}H${across(3)}`} />
        <path class="dots" d={dots.join("")} />
        {[-1, 0, 1].map((tick) => (
          <text key={tick} x={across(tick)} y="109" text-anchor="middle">
            {tick}
          </text>
        ))}
        <text x="278" y="109" text-anchor="end">
          y f(x)
        </text>
      </svg>
      <figcaption class="legend">
        <span>
          <i class="key-first" />
          Hinge, with your points on it
        </span>
        <span>
          <i class="key-second" />
          0-1 loss
        </span>
      </figcaption>
    </figure>
  );
}
