import type { VNode } from "preact";
import type { Timeline } from "../fitting/messages.js";
import { figure } from "../format.js";

const LEFT = 6;
const RIGHT = 274;
const OBJECTIVES = { top: 6, bottom: 76 };
const GAP = { top: 98, bottom: 134 };
/** The gap's axis ends at this share of the objective, so only a gap that has closed comes down to it. */
const CLOSED = 1e-5;

interface Band {
  readonly top: number;
  readonly bottom: number;
}

/** Where a value lies in a band of the chart. One beyond the range lies on the band's edge. */
function heightIn({ top, bottom }: Band, low: number, high: number, value: number): number {
  return bottom - (bottom - top) * Math.max(0, Math.min(1, (value - low) / (high - low || 1)));
}

const isNumber = (value: number | null | undefined): value is number => Number.isFinite(value);

/**
 * The primal objective comes down and the dual goes up. A gap of several percent between them is thinner than a line,
 * so the gap is also drawn on a log scale.
 */
export function ObjectiveChart({ timeline, step }: { timeline: Timeline; step: number }): VNode | null {
  const { samples, total, optimum } = timeline;
  const values = samples.flatMap(({ primal, dual }) => [primal, dual, optimum]).filter(isNumber);
  if (values.length === 0) return null;
  const last = samples[samples.length - 1];
  const end = [last.primal, last.dual].find(isNumber) ?? 0;
  // The first objectives can be very far off, and would flatten the rest.
  const reach = 3 * Math.max(Math.abs(end), isNumber(last.gap) ? last.gap : 0) || Infinity;
  const low = Math.max(Math.min(...values), end - reach);
  const high = Math.min(Math.max(...values), end + reach);
  const gaps = samples.map(({ gap }) => gap).filter(isNumber);
  const closed = CLOSED * (Math.abs(end) || 1);
  const widest = Math.max(10 * closed, ...gaps);

  const across = (at: number): number => LEFT + ((RIGHT - LEFT) * Math.log(at)) / Math.log(Math.max(total, 2));
  const up = (value: number): number => heightIn(OBJECTIVES, low, high, value);
  const gapUp = (gap: number): number => heightIn(GAP, Math.log(closed), Math.log(widest), Math.log(gap));
  const curve = (name: "primal" | "dual" | "gap", heightOf: (value: number) => number): string[] =>
    samples.flatMap(({ step: at, [name]: value }) => (isNumber(value) ? [`${across(at)},${heightOf(value)}`] : []));
  const primal = curve("primal", up);
  const dual = curve("dual", up);
  const bottom = gaps.length > 0 ? GAP.bottom : OBJECTIVES.bottom;
  const ending = gaps.length > 0 ? `${figure(end)} with a gap of ${figure(last.gap)}` : figure(end);
  return (
    <figure class="chart">
      <svg
        viewBox={`0 0 280 ${bottom + 18}`}
        role="img"
        aria-label={`The objective over ${total} steps, ending at ${ending}`}
      >
        {primal.length > 0 && dual.length > 0 && (
          <polygon class="gap" points={[...primal, ...dual.toReversed()].join(" ")} />
        )}
        {optimum !== undefined && <path class="second dashed" d={`M${LEFT} ${up(optimum)}H${RIGHT}`} />}
        <polyline class="first" points={primal.join(" ")} />
        <polyline class="second dashed" points={dual.join(" ")} />
        {gaps.length > 0 && (
          <g>
            <text x={RIGHT - 4} y={GAP.top - 5} text-anchor="end">
              The gap, on a log scale, ends at {figure(last.gap)}
            </text>
            <path class="axes" d={`M${LEFT} ${GAP.bottom}H${RIGHT}`} />
            <polyline class="gap-line" points={curve("gap", gapUp).join(" ")} />
          </g>
        )}
        <path class="now" d={`M${across(step)} 0V${bottom + 4}`} />
        <text x={LEFT} y={bottom + 15}>
          1
        </text>
        <text x="140" y={bottom + 15} text-anchor="middle">
          steps, on a log scale
        </text>
        <text x={RIGHT} y={bottom + 15} text-anchor="end">
          {total}
        </text>
      </svg>
      <figcaption class="legend">
        <span>
          <i class="key-first" />
          Primal
        </span>
        {dual.length > 0 && (
          <span>
            <i class="key-second" />
            Dual
          </span>
        )}
        {optimum !== undefined && (
          <span>
            <i class="key-second" />
            The QP's optimum
          </span>
        )}
        {gaps.length > 0 && (
          <span>
            <i class="key-gap" />
            Duality gap
          </span>
        )}
      </figcaption>
    </figure>
  );
}
