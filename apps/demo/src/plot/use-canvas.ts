import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

/** The style sheet's colours, as six-digit hex. */
export interface Palette {
  readonly classes: readonly string[];
  readonly ink: string;
  readonly paper: string;
  readonly rule: string;
  readonly alert: string;
}

/** A square to draw on, `size` CSS pixels wide. */
export interface Surface {
  readonly pen: CanvasRenderingContext2D;
  readonly size: number;
  readonly palette: Palette;
}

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

/** Paints a square canvas after each render, at most once a frame, and again when its size or the theme changes. */
export function useCanvas(paint: (surface: Surface) => void): RefObject<HTMLCanvasElement | null> {
  const ref = useRef<HTMLCanvasElement>(null);
  const [look, setLook] = useState<Omit<Surface, "pen"> | undefined>(undefined);
  useEffect(() => {
    const canvas = ref.current as HTMLCanvasElement;
    const measure = (): void => setLook({ size: canvas.clientWidth, palette: paletteOf(canvas) });
    const observer = new ResizeObserver(measure);
    const theme = matchMedia("(prefers-color-scheme: dark)");
    observer.observe(canvas);
    theme.addEventListener("change", measure);
    return () => {
      observer.disconnect();
      theme.removeEventListener("change", measure);
    };
  }, []);
  useEffect(() => {
    const canvas = ref.current;
    const pen = canvas?.getContext("2d");
    if (!canvas || !pen || !look?.size) return;
    const pixels = Math.round(look.size * Math.min(devicePixelRatio, 2));
    if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
    pen.setTransform(pixels / look.size, 0, 0, pixels / look.size, 0, 0);
    pen.clearRect(0, 0, look.size, look.size);
    pen.lineJoin = "round";
    paint({ pen, ...look });
  });
  return ref;
}
