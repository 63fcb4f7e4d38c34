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

export function Slider({ label, hint, value, caption, range: [least, most], step, onChange }: SliderProps): VNode {
  const id = useId();
  const gesture = useRef({});
  const placeOf = (number: number): number => (step ? number : Math.round(20 * Math.log10(number)));
  const valueAt = (place: number): number =>
    step ? place : Math.max(least, Math.min(most, Number((10 ** (place / 20)).toPrecision(2))));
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
