// Which point is selected or picked up, and the edits that the pointer and the keyboard share.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Position } from "../fitting/messages.js";
import { MAX_POINTS, type Point } from "../scene/scene.js";
import type { Editor } from "../scene/use-scene.js";

/** The class that a press adds, or the eraser. */
export type Tool = number | "erase";

/** A point is hovered over or under the keyboard's cursor, tapped so that its card stays, or picked up. */
export type Grip = "pointed" | "tapped" | "held";

export interface Selection {
  readonly row: number | undefined;
  readonly grip: Grip | undefined;
  select(row: number | undefined, grip?: Grip): void;
  /** The edits from here to `finish` or `cancel` are one step to undo. */
  begin(): void;
  finish(): void;
  cancel(): void;
  /** Without a grip, the new point is not selected. */
  add(position: Position, label: number, grip?: Grip): void;
  /** Picks the point up, if it is not held yet. */
  move(row: number, position: Position): void;
  erase(row: number | undefined): void;
}

/** Rounds to thousandths, the precision of a link. */
export const snap = (value: number): number => Math.round(1000 * Math.max(-1.22, Math.min(1.22, value))) / 1000;

export function nearest(points: readonly Point[], [x, y]: Position, within: number): number | undefined {
  const distances = points.map((point) => Math.hypot(point.x - x, point.y - y));
  const least = Math.min(...distances);
  return least <= within ? distances.indexOf(least) : undefined;
}

/** The selection ends when `place`, the view or lesson, changes. */
export function useSelection(editor: Editor, place: string): Selection {
  // It holds the point itself, since an undo gives the points other rows.
  const [chosen, setChosen] = useState<{ point: Point; grip: Grip } | undefined>(undefined);
  const gesture = useRef<object | undefined>(undefined);
  const { points } = editor;
  const index = chosen ? points.indexOf(chosen.point) : -1;
  const row = index < 0 ? undefined : index;
  const grip = row === undefined ? undefined : chosen?.grip;
  useLayoutEffect(() => setChosen(undefined), [place]);
  useLayoutEffect(() => {
    // A redo must not bring a point back already picked up.
    if (chosen && row === undefined) setChosen(undefined);
  }, [chosen, row]);
  const setPoints = (drawn: readonly Point[]): void => editor.change({ drawn }, gesture.current);
  return {
    row,
    grip,
    select(to, how = "pointed"): void {
      if (to !== row || (to !== undefined && how !== grip))
        setChosen(to === undefined ? undefined : { point: points[to], grip: how });
    },
    begin(): void {
      gesture.current = {};
    },
    finish(): void {
      gesture.current = undefined;
      setChosen((now) => (now?.grip === "held" ? { ...now, grip: "pointed" } : now));
    },
    cancel(): void {
      editor.cancel(gesture.current);
      gesture.current = undefined;
      setChosen(undefined);
    },
    add([x, y], label, how): void {
      if (points.length >= MAX_POINTS) return;
      const point = { x, y, label };
      setPoints([...points, point]);
      setChosen(how && { point, grip: how });
    },
    move(moved, [x, y]): void {
      const point = { ...points[moved], x, y };
      setPoints(points.with(moved, point));
      setChosen({ point, grip: "held" });
    },
    erase(erased): void {
      if (erased !== undefined) setPoints(points.toSpliced(erased, 1));
      setChosen(undefined);
    },
  };
}
