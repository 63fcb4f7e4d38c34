import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Drawing } from "./paint.js";
import type { Frame } from "./paint.worker.js";
import { type Appearance, blankSurface, type Palette, type Surface } from "./surface.js";

type CanvasRef = RefObject<HTMLCanvasElement | null>;

function paletteOf(element: Element): Palette {
  const style = getComputedStyle(element);
  // The minifier shortens #ffffff to #fff.
  const colour = (name: string): string =>
    style
      .getPropertyValue(`--${name}`)
      .trim()
      .replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
  const classes = [0, 1, 2].map((label) => colour(`class-${label}`));
  return { classes, ink: colour("ink"), paper: colour("paper"), rule: colour("rule"), alert: colour("alert") };
}

/** Follows the canvas's size and the theme. `undefined` while the canvas takes no room. */
function useAppearance(ref: CanvasRef): Appearance | undefined {
  const [appearance, setAppearance] = useState<Appearance | undefined>(undefined);
  useEffect(() => {
    const canvas = ref.current as HTMLCanvasElement;
    const measure = (): void => {
      const size = canvas.clientWidth;
      const pixels = Math.round(size * Math.min(devicePixelRatio, 2));
      setAppearance(size > 0 ? { size, pixels, palette: paletteOf(canvas) } : undefined);
    };
    const observer = new ResizeObserver(measure);
    const theme = matchMedia("(prefers-color-scheme: dark)");
    observer.observe(canvas);
    theme.addEventListener("change", measure);
    return () => {
      observer.disconnect();
      theme.removeEventListener("change", measure);
    };
  }, []);
  return appearance;
}

/** Paints a square canvas after each render, and again when its appearance changes. */
export function useCanvas(paint: (surface: Surface) => void): CanvasRef {
  const ref = useRef<HTMLCanvasElement>(null);
  const appearance = useAppearance(ref);
  useEffect(() => {
    const context = ref.current?.getContext("2d");
    if (context && appearance) paint(blankSurface(context, appearance));
  });
  return ref;
}

/** The plot is painted by a worker: without a GPU, one frame of 500 points would block the page for tens of milliseconds. */
export function usePlotCanvas(drawing: Drawing): CanvasRef {
  const ref = useRef<HTMLCanvasElement>(null);
  const appearance = useAppearance(ref);
  const [failure, setFailure] = useState<Error | undefined>(undefined);
  const painter = useRef<Worker | undefined>(undefined);
  useEffect(() => {
    const worker = new Worker(new URL("./paint.worker.ts", import.meta.url), { type: "module" });
    worker.onerror = ({ message }): void => setFailure(new Error(message || "Its worker could not be loaded."));
    const canvas = (ref.current as HTMLCanvasElement).transferControlToOffscreen();
    worker.postMessage(canvas, [canvas]);
    painter.current = worker;
    return () => worker.terminate();
  }, []);
  useEffect(() => {
    if (appearance) painter.current?.postMessage({ appearance, drawing } satisfies Frame);
  });
  if (failure) throw failure;
  return ref;
}
