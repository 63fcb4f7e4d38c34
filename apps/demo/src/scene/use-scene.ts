import { useMemo, useRef, useState } from "preact/hooks";
import { type Point, presetPoints, type Scene } from "./scene.js";

export interface Editor {
  readonly scene: Scene;
  readonly points: readonly Point[];
  readonly canUndo: boolean;
  readonly canRedo: boolean;
  /** Consecutive changes that name the same `gesture` are undone as one. */
  change(changes: Partial<Scene>, gesture?: unknown): void;
  /** Takes back the changes of a gesture under way, and leaves nothing to redo. */
  cancel(gesture: unknown): void;
  /** Replaces the scene, and empties the undo history. */
  reset(scene: Scene): void;
  /** Shows a solver step, which does not count as an edit. */
  showStep(step: number): void;
  undo(): void;
  redo(): void;
}

interface History {
  readonly past: readonly Scene[];
  readonly scene: Scene;
  readonly future: readonly Scene[];
}

const UNDO_DEPTH = 100;

export function useScene(first: Scene): Editor {
  const [history, setHistory] = useState<History>({ past: [], scene: first, future: [] });
  const { past, scene, future } = history;
  const lastGesture = useRef<unknown>(undefined);
  const beforeGesture = useRef(history);
  const { preset, size, noise, seed, drawn } = scene;
  const points = useMemo(
    () => drawn ?? presetPoints({ preset, size, noise, seed }),
    [preset, size, noise, seed, drawn],
  );
  return {
    scene,
    points,
    canUndo: past.length > 0,
    canRedo: future.length > 0,
    change(changes, gesture): void {
      const continues = gesture !== undefined && gesture === lastGesture.current;
      if (!continues) beforeGesture.current = history;
      lastGesture.current = gesture;
      setHistory((now) => ({
        past: continues ? now.past : [...now.past.slice(-UNDO_DEPTH), now.scene],
        scene: { ...now.scene, step: 0, ...changes },
        future: [],
      }));
    },
    cancel(gesture): void {
      if (gesture === undefined || gesture !== lastGesture.current) return;
      lastGesture.current = undefined;
      setHistory(beforeGesture.current);
    },
    reset(to): void {
      lastGesture.current = undefined;
      setHistory({ past: [], scene: to, future: [] });
    },
    showStep: (step) => setHistory((now) => ({ ...now, scene: { ...now.scene, step } })),
    undo(): void {
      lastGesture.current = undefined;
      setHistory((now) => {
        const last = now.past.at(-1);
        return last ? { past: now.past.slice(0, -1), scene: last, future: [now.scene, ...now.future] } : now;
      });
    },
    redo: () =>
      setHistory((now) => {
        const [next, ...later] = now.future;
        return next ? { past: [...now.past, now.scene], scene: next, future: later } : now;
      }),
  };
}
