import { useRef, useState } from "preact/hooks";
import { PLOT_EXTENT, type Position } from "../fitting/messages.js";
import { MAX_POINTS, type Point } from "../scene/scene.js";
import type { Editor } from "../scene/use-scene.js";

/** The class that a press adds, or the eraser. */
export type Tool = number | "erase";

export interface Gestures {
  /** The point under the pointer or the keyboard's cursor. */
  readonly focus: number | undefined;
  readonly cursor: Position | undefined;
  readonly handlers: {
    onPointerDown(event: PointerEvent): void;
    onPointerMove(event: PointerEvent): void;
    onTouchStart(event: TouchEvent): void;
    onPointerUp(event: PointerEvent): void;
    onPointerCancel(): void;
    onPointerLeave(event: PointerEvent): void;
    onKeyDown(event: KeyboardEvent): void;
    onBlur(): void;
  };
}

const ARROWS: Record<string, Position> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const KEY_STRIDE = 0.04;
/** In pixels. A pointer that has moved less than this since it went down has not begun to drag. */
const DRAG_THRESHOLD = { touch: 8, other: 3 };

/** Rounds to thousandths, the precision of a link. */
const snap = (value: number): number => Math.round(1000 * Math.max(-1.22, Math.min(1.22, value))) / 1000;

function nearest(points: readonly Point[], [x, y]: Position, within: number): number | undefined {
  const distances = points.map((point) => Math.hypot(point.x - x, point.y - y));
  const least = Math.min(...distances);
  return least <= within ? distances.indexOf(least) : undefined;
}

export function useGestures(editor: Editor, tool: Tool, setTool: (tool: Tool) => void): Gestures {
  const [focus, setFocus] = useState<number | undefined>(undefined);
  const [cursor, setCursor] = useState<Position | undefined>(undefined);
  /** The gesture under way, which is one step to undo. It holds a row unless it erases. */
  const held = useRef<{ row?: number } | undefined>(undefined);
  /** Where the pointer went down, until it begins to drag. */
  const origin = useRef<Position | undefined>(undefined);
  const { points } = editor;

  const setPoints = (drawn: readonly Point[]): void => editor.change({ drawn }, held.current);
  const move = (row: number, [x, y]: Position): void => {
    if (points[row]) setPoints(points.with(row, { ...points[row], x, y }));
  };
  const erase = (row: number | undefined): void => {
    if (row !== undefined) setPoints(points.toSpliced(row, 1));
    setFocus(undefined);
  };
  const press = ([x, y]: Position, row: number | undefined, erases: boolean): void => {
    held.current = { row: erases ? undefined : (row ?? points.length) };
    setFocus(held.current.row);
    if (erases) erase(row);
    else if (row === undefined && points.length < MAX_POINTS) setPoints([...points, { x, y, label: Number(tool) }]);
  };
  const release = (): void => {
    held.current = undefined;
    origin.current = undefined;
  };
  const locate = (event: PointerEvent): [Position, number | undefined] => {
    const { left, top, width } = (event.currentTarget as Element).getBoundingClientRect();
    const scale = (2 * PLOT_EXTENT) / width;
    const spot: Position = [
      snap((event.clientX - left) * scale - PLOT_EXTENT),
      snap(PLOT_EXTENT - (event.clientY - top) * scale),
    ];
    return [spot, nearest(points, spot, scale * (event.pointerType === "touch" ? 16 : 11))];
  };

  /** Returns whether the key does anything here. */
  function handleKey({ key, shiftKey }: KeyboardEvent): boolean {
    const at = cursor ?? [0, 0];
    const row = nearest(points, at, KEY_STRIDE);
    if (Object.hasOwn(ARROWS, key)) {
      const stride = KEY_STRIDE * (shiftKey ? 4 : 1);
      const to: Position = [snap(at[0] + stride * ARROWS[key][0]), snap(at[1] + stride * ARROWS[key][1])];
      setCursor(to);
      if (held.current?.row !== undefined) move(held.current.row, to);
      else setFocus(nearest(points, to, KEY_STRIDE));
    } else if (key === "Enter" || key === " ") {
      setCursor(at);
      const wasHolding = held.current !== undefined;
      if (!wasHolding) press(at, row, tool === "erase");
      if (wasHolding || row === undefined || tool === "erase") release();
    } else if (key === "Delete" || key === "Backspace") {
      release();
      erase(focus ?? row);
    } else if (key.toLowerCase() === "n" && points.length > 0) {
      const next = ((focus ?? -1) + (shiftKey ? points.length - 1 : 1)) % points.length;
      release();
      setFocus(next);
      setCursor([points[Math.max(next, 0)].x, points[Math.max(next, 0)].y]);
    } else if (["1", "2", "3"].includes(key)) setTool(Number(key) - 1);
    else if (key === "Escape") release();
    else return false;
    return true;
  }

  const handlers: Gestures["handlers"] = {
    onPointerDown(event) {
      // A second finger makes it a pinch.
      if (!event.isPrimary) release();
      if (event.button !== 0 || !event.isPrimary) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      setCursor(undefined);
      release();
      origin.current = [event.clientX, event.clientY];
      const [position, row] = locate(event);
      // A finger on empty space may be starting to scroll, so it adds a point only when it lifts.
      if (event.pointerType !== "touch" || row !== undefined) press(position, row, tool === "erase" || event.altKey);
    },
    onTouchStart(event) {
      // A finger on a point drags it, so the page must not scroll.
      if (held.current && event.cancelable) event.preventDefault();
    },
    onPointerMove(event) {
      if (!event.isPrimary) return;
      const isTouch = event.pointerType === "touch";
      if (origin.current) {
        const distance = Math.hypot(event.clientX - origin.current[0], event.clientY - origin.current[1]);
        if (distance < DRAG_THRESHOLD[isTouch ? "touch" : "other"]) return;
        origin.current = undefined;
      }
      const [position, row] = locate(event);
      if (!held.current || event.buttons === 0) setFocus(isTouch ? undefined : row);
      else if (held.current.row === undefined) erase(row);
      else move(held.current.row, position);
    },
    onPointerUp(event) {
      if (event.isPrimary && origin.current && !held.current) press(...locate(event), tool === "erase");
      release();
    },
    onPointerCancel: release,
    onPointerLeave(event) {
      // A finger cannot hover, so a tapped point keeps its card.
      if (event.pointerType !== "touch") setFocus(undefined);
    },
    onKeyDown(event) {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && handleKey(event)) event.preventDefault();
    },
    onBlur() {
      release();
      setCursor(undefined);
      setFocus(undefined);
    },
  };
  return { focus, cursor, handlers };
}
