// The keyboard on the plot. It has a cursor, which selects the point that it comes near.

import { useLayoutEffect, useState } from "preact/hooks";
import type { Position } from "../fitting/messages.js";
import type { Point } from "../scene/scene.js";
import { nearest, type Selection, snap, type Tool } from "./use-selection.js";

interface Keyboard {
  readonly cursor: Position | undefined;
  hideCursor(): void;
  onKeyDown(event: KeyboardEvent): void;
}

const ARROWS: Record<string, Position> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const STRIDE = 0.04;

export function useKeyboard(
  points: readonly Point[],
  selection: Selection,
  tool: Tool,
  setTool: (tool: Tool) => void,
): Keyboard {
  const [cursor, setCursor] = useState<Position | undefined>(undefined);
  const { row, grip } = selection;
  const placeOf = (some: number): Position => [points[some].x, points[some].y];
  const at = cursor ?? (row === undefined ? [0, 0] : placeOf(row));
  useLayoutEffect(() => {
    // An edit or an undo may leave a point under the cursor, and Delete must erase only one that is seen to be selected.
    if (cursor && row === undefined) selection.select(nearest(points, cursor, STRIDE));
  }, [points]);

  function stride([across, up]: Position, length: number): void {
    const to: Position = [snap(at[0] + length * across), snap(at[1] + length * up)];
    setCursor(to);
    if (grip === "held" && row !== undefined) selection.move(row, to);
    else selection.select(nearest(points, to, STRIDE));
  }

  function press(): void {
    const pressed = row ?? nearest(points, at, STRIDE);
    setCursor(pressed === undefined ? at : placeOf(pressed));
    selection.finish();
    if (grip === "held") return;
    if (tool === "erase") selection.erase(pressed);
    else if (pressed === undefined) selection.add(at, tool, "pointed");
    else {
      selection.begin();
      selection.select(pressed, "held");
    }
  }

  function goToNext(isBackward: boolean): void {
    const next = isBackward ? (row || points.length) - 1 : ((row ?? -1) + 1) % points.length;
    selection.finish();
    selection.select(next);
    setCursor(placeOf(next));
  }

  /** Returns whether the key does anything here. */
  function handleKey({ key, shiftKey }: KeyboardEvent): boolean {
    if (Object.hasOwn(ARROWS, key)) stride(ARROWS[key], STRIDE * (shiftKey ? 4 : 1));
    else if (key === "Enter" || key === " ") press();
    else if (key === "Delete" || key === "Backspace") {
      selection.finish();
      selection.erase(row);
    } else if (key.toLowerCase() === "n" && points.length > 0) goToNext(shiftKey);
    else if (["1", "2", "3"].includes(key)) setTool(Number(key) - 1);
    else if (key === "Escape") selection.cancel();
    else return false;
    return true;
  }

  return {
    cursor,
    hideCursor: () => setCursor(undefined),
    onKeyDown(event): void {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && handleKey(event)) event.preventDefault();
    },
  };
}
