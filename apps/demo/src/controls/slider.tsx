import type { VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import { figure } from "../format.js";

interface SliderProps {
  readonly label: string;
  readonly hint?: string;
  readonly value: number;
  /** Shown in place of the value. */
  readonly caption?: string;
  readonly range: readonly [number, number];
  /** Without a step, the scale is logarithmic. */
  readonly step?: number;
  /** `gesture` stays the same until the slider is let go. */
  onChange(value: number, gesture: object): void;
}

/** The stops in each decade of a logarithmic scale. */
const ROUND_NUMBERS = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8];

/** Round numbers, and the value that the slider starts at, which a link may have set to any other. */
function logarithmicStops(least: number, most: number, first: number): number[] {
  const stops = new Set([least, first, most]);
  for (let power = Math.floor(Math.log10(least)); 10 ** power < most; power++)
    for (const digits of ROUND_NUMBERS) stops.add(Number(`${digits}e${power}`));
  return [...stops].filter((stop) => stop >= least && stop <= most).sort((a, b) => a - b);
}

export function Slider({ label, hint, value, caption, range: [least, most], step, onChange }: SliderProps): VNode {
  const id = useId();
  const gesture = useRef({});
  const first = useRef(value);
  const stops = step ? undefined : logarithmicStops(least, most, first.current);
  const placeOf = (number: number): number => stops?.findLastIndex((stop) => stop <= number) ?? number;
  const valueAt = (place: number): number => stops?.[place] ?? place;
  const text = caption ?? (Number.isInteger(value) && value >= 0 ? String(value) : figure(value));
  return (
    <div class="slider">
      <label for={id}>{label}</label>
      <small>{hint}</small>
      <span aria-hidden="true">{text}</span>
      <input
        id={id}
        type="range"
        min={placeOf(least)}
        max={placeOf(most)}
        step={step ?? 1}
        value={placeOf(value)}
        aria-valuetext={text}
        onInput={(event) => onChange(valueAt(event.currentTarget.valueAsNumber), gesture.current)}
        onChange={() => {
          gesture.current = {};
        }}
      />
    </div>
  );
}
