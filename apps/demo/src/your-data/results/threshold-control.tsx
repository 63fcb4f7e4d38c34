import type { VNode } from "preact";
import { useId } from "preact/hooks";
import { Button } from "../../controls/button.js";
import { percent } from "../../format.js";
import type { Curve, OperatingPoint } from "../messages.js";

interface ThresholdControlProps {
  readonly curve: Curve;
  readonly place: number;
  onPlace(place: number): void;
}

const xOf = (recall: number): number => 36 + 246 * recall;
const yOf = (precision: number): number => 168 - 150 * precision;

/** The precision-recall curve, and a slider that moves the model along it. */
export function ThresholdControl({
  curve: { positive, points, trained },
  place,
  onPlace,
}: ThresholdControlProps): VNode {
  const id = useId();
  const all = points[points.length - 1];
  const callsOf = (point: OperatingPoint): number => point.truePositives + point.falsePositives;
  const recallOf = (point: OperatingPoint): number => point.truePositives / all.truePositives;
  const precisionOf = (point: OperatingPoint): number => point.truePositives / callsOf(point);
  const drawn = points.filter((point) => callsOf(point) > 0);
  const now = points[place];
  const text =
    callsOf(now) === 0
      ? `No row is called “${positive}”.`
      : `Finds ${percent(recallOf(now))} of the “${positive}” rows, and is right in ${percent(precisionOf(now))} of its ${callsOf(now)} calls.`;
  return (
    <div class="column">
      <figure class="chart">
        <svg viewBox="0 0 300 198" role="img" aria-label="Precision against recall">
          <path class="axes" d={`M${xOf(0)} ${yOf(1)}V${yOf(0)}H${xOf(1)}`} />
          <path class="now dashed" d={`M${xOf(0)} ${yOf(precisionOf(all))}H${xOf(1)}`} />
          <path
            class="first"
            d={`M${drawn.map((point) => `${xOf(recallOf(point))} ${yOf(precisionOf(point))}`).join("L")}`}
          />
          {callsOf(now) > 0 && <circle class="chosen" cx={xOf(recallOf(now))} cy={yOf(precisionOf(now))} r="5" />}
          {[0, 0.5, 1].map((tick) => (
            <g key={tick}>
              <text x={xOf(0) - 4} y={yOf(tick) + 3} text-anchor="end">
                {percent(tick)}
              </text>
              <text x={xOf(tick)} y={yOf(0) + 13} text-anchor="middle">
                {percent(tick)}
              </text>
            </g>
          ))}
          <text x="2" y="9">
            precision
          </text>
          <text x={xOf(0.5)} y="195" text-anchor="middle">
            recall
          </text>
        </svg>
      </figure>
      <div class="slider">
        <label for={id}>Threshold</label>
        <small>to the right, it finds more</small>
        <Button isEnabled={place !== trained} onClick={() => onPlace(trained)}>
          Reset
        </Button>
        <input
          id={id}
          type="range"
          min={0}
          max={points.length - 1}
          value={place}
          aria-valuetext={text}
          onInput={(event) => onPlace(event.currentTarget.valueAsNumber)}
        />
      </div>
      <p data-figure="threshold">{text}</p>
      <p class="note">
        The dashed line is chance. The download and the predictions use this threshold. Its figures are a little
        optimistic once you have chosen it on these rows.
      </p>
    </div>
  );
}
