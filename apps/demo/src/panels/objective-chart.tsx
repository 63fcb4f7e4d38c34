import type { VNode } from "preact";
import type { Timeline } from "../fitting/messages.js";
import { figure } from "../format.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [6, 274, 6, 88];

/** The primal objective comes down and the dual goes up. Between them is the duality gap. */
export function ObjectiveChart({ timeline, step }: { timeline: Timeline; step: number }): VNode | null {
  const { samples, total, optimum } = timeline;
  const values = samples
    .flatMap(({ primal, dual }) => [primal, dual, optimum])
    .filter((value): value is number => Number.isFinite(value));
  if (values.length === 0) return null;
  const last = samples[samples.length - 1];
  const end = last.primal ?? last.dual ?? 0;
  const low = Math.min(...values);
  // The first objectives can be very large, and would flatten the rest.
  const high = Math.min(Math.max(...values), end + 3 * Math.max(end - low, Math.abs(end)));
  const across = (at: number): number => LEFT + ((RIGHT - LEFT) * Math.log(at)) / Math.log(Math.max(total, 2));
  const up = (value: number): number => BOTTOM - ((BOTTOM - TOP) * (Math.min(value, high) - low)) / (high - low || 1);
  const curve = (side: "primal" | "dual"): string[] =>
    samples.flatMap((moment) =>
      Number.isFinite(moment[side]) ? [`${across(moment.step)},${up(moment[side] as number)}`] : [],
    );
  const [primal, dual] = [curve("primal"), curve("dual")];
  return (
    <figure class="chart">
      <svg viewBox="0 0 280 106" role="img" aria-label={`The objective over ${total} steps, ending at ${figure(end)}`}>
        {primal.length > 0 && dual.length > 0 && (
          <polygon class="gap" points={[...primal, ...dual.toReversed()].join(" ")} />
        )}
        {optimum !== undefined && <path class="second dashed" d={`M${LEFT} ${up(optimum)}H${RIGHT}`} />}
        <polyline class="first" points={primal.join(" ")} />
        <polyline class="second dashed" points={dual.join(" ")} />
        <path class="now" d={`M${across(step)} 0V${BOTTOM + 4}`} />
        <text x={LEFT} y="103">
          1
        </text>
        <text x="140" y="103" text-anchor="middle">
          steps, on a log scale
        </text>
        <text x={RIGHT} y="103" text-anchor="end">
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
      </figcaption>
    </figure>
  );
}
