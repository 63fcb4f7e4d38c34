import type { VNode } from "preact";
import { figure } from "../../format.js";
import type { TrainingResult } from "../messages.js";

export function Residuals({ pairs }: { pairs: NonNullable<TrainingResult["residuals"]> }): VNode {
  const low = pairs.reduce((least, [predicted]) => Math.min(least, predicted), Infinity);
  const high = pairs.reduce((most, [predicted]) => Math.max(most, predicted), -Infinity);
  const reach = pairs.reduce((most, [, residual]) => Math.max(most, Math.abs(residual)), 0) || 1;
  // Rounded, so that the rows of a large file that fall on one spot are drawn once.
  const dots = pairs.map(
    ([predicted, residual]) =>
      `M${Math.round(55 + (385 * (predicted - low)) / (high - low || 1))} ${Math.round(110 - (100 * residual) / reach)}h0`,
  );
  return (
    <figure class="chart residuals">
      <svg viewBox="0 0 450 232" role="img" aria-label="Residuals against predictions">
        <path class="now" d="M50 110H445" />
        <path class="dots" d={[...new Set(dots)].join("")} />
        {[1, 0, -1].map((side) => (
          <text key={side} x="46" y={114 - 100 * side} text-anchor="end">
            {figure(side * reach)}
          </text>
        ))}
        <text x="55" y="228">
          {figure(low)}
        </text>
        <text x="248" y="228" text-anchor="middle">
          prediction
        </text>
        <text x="445" y="228" text-anchor="end">
          {figure(high)}
        </text>
      </svg>
      <figcaption class="note">
        Residuals: the true value minus the prediction. A good model leaves no pattern in them.
      </figcaption>
    </figure>
  );
}
