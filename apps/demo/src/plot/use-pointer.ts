// The mouse, a pen and fingers on the plot.

import { useEffect, useRef } from "preact/hooks";
import { PLOT_EXTENT, type Position } from "../fitting/messages.js";
import type { Point } from "../scene/scene.js";
import { nearest, type Selection, snap, type Tool } from "./use-selection.js";

interface PointerHandlers {
  onPointerDown(event: PointerEvent): void;
  onPointerMove(event: PointerEvent): void;
  onPointerUp(event: PointerEvent): void;
  onPointerCancel(): void;
  onPointerLeave(event: PointerEvent): void;
  onTouchMove(event: TouchEvent): void;
}

/** A pointer that is down. */
interface Press {
  /** In pixels. */
  readonly origin: Position;
  /** The point that it went down on. */
  readonly row: number | undefined;
  readonly erases: boolean;
  isDrag: boolean;
}

/** In pixels: how near a point a press must be, and how far it must move to be a drag. */
const TOUCH = { reach: 16, drag: 8 };
const MOUSE = { reach: 11, drag: 3 };

const isTouch = (event: PointerEvent): boolean => event.pointerType === "touch";

function locate(event: PointerEvent, points: readonly Point[]): [Position, number | undefined] {
  const { left, top, width } = (event.currentTarget as Element).getBoundingClientRect();
  const scale = (2 * PLOT_EXTENT) / width;
  const spot: Position = [
    snap((event.clientX - left) * scale - PLOT_EXTENT),
    snap(PLOT_EXTENT - (event.clientY - top) * scale),
  ];
  return [spot, nearest(points, spot, scale * (isTouch(event) ? TOUCH : MOUSE).reach)];
}

export function usePointer(points: readonly Point[], selection: Selection, tool: Tool): PointerHandlers {
  const press = useRef<Press | undefined>(undefined);
  const abandon = useRef(() => {});
  abandon.current = (): void => {
    if (press.current) selection.cancel();
    press.current = undefined;
  };
  useEffect(() => {
    // A second finger, wherever it lands, makes a pinch of what the first one began.
    const onDown = (event: PointerEvent): void => {
      if (!event.isPrimary) abandon.current();
    };
    addEventListener("pointerdown", onDown);
    return () => removeEventListener("pointerdown", onDown);
  }, []);

  const drag = (now: Press, event: PointerEvent): void => {
    const [position, row] = locate(event, points);
    // A finger has not yet acted on the point that it went down on.
    const first = isTouch(event) && !now.isDrag ? now.row : undefined;
    const moved = first ?? (selection.grip === "held" ? selection.row : undefined);
    now.isDrag = true;
    if (now.erases) selection.erase(first ?? row);
    else if (moved !== undefined) selection.move(moved, position);
  };
  const tap = ({ row, erases }: Press, position: Position): void => {
    const hasCard = selection.grip === "tapped";
    if (erases) selection.erase(row);
    else if (row === undefined && !hasCard) selection.add(position, Number(tool));
    else selection.select(hasCard && row === selection.row ? undefined : row, "tapped");
  };

  return {
    onPointerDown(event): void {
      if (event.button !== 0 || !event.isPrimary) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      const [position, row] = locate(event, points);
      const erases = tool === "erase" || event.altKey;
      press.current = { origin: [event.clientX, event.clientY], row, erases, isDrag: false };
      selection.begin();
      // A finger may be starting to scroll or pinch, so it does nothing until it drags or lifts.
      if (isTouch(event)) return;
      if (erases) selection.erase(row);
      else if (row === undefined) selection.add(position, Number(tool), "held");
      else selection.select(row, "held");
    },
    onPointerMove(event): void {
      const now = press.current;
      if (!event.isPrimary) return;
      if (!now) {
        if (!isTouch(event) && selection.grip !== "held") selection.select(locate(event, points)[1]);
        return;
      }
      const distance = Math.hypot(event.clientX - now.origin[0], event.clientY - now.origin[1]);
      if (!now.isDrag && distance < (isTouch(event) ? TOUCH : MOUSE).drag) return;
      // A finger that moves from empty space scrolls the page.
      if (isTouch(event) && now.row === undefined) press.current = undefined;
      else drag(now, event);
    },
    onTouchMove(event): void {
      // A finger on a point drags it, so the page must not scroll.
      if (press.current?.row !== undefined && event.cancelable) event.preventDefault();
    },
    onPointerUp(event): void {
      const ended = press.current;
      if (!event.isPrimary) return;
      press.current = undefined;
      if (ended && isTouch(event)) {
        if (ended.isDrag) selection.select(undefined);
        else tap(ended, locate(event, points)[0]);
      }
      selection.finish();
    },
    onPointerCancel: () => abandon.current(),
    onPointerLeave(event): void {
      if (!isTouch(event) && selection.grip === "pointed") selection.select(undefined);
    },
  };
}
