/** The style sheet's colours, as six-digit hex. */
export interface Palette {
  readonly classes: readonly string[];
  readonly ink: string;
  readonly paper: string;
  readonly rule: string;
  readonly alert: string;
}

/** How a square canvas appears on the page: `size` CSS pixels wide, and `pixels` real ones. */
export interface Appearance {
  readonly size: number;
  readonly pixels: number;
  readonly palette: Palette;
}

/** A square to draw on, in CSS pixels. */
export interface Surface extends Appearance {
  readonly context: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;
}

export function blankSurface(context: Surface["context"], appearance: Appearance): Surface {
  const { size, pixels } = appearance;
  if (context.canvas.width !== pixels || context.canvas.height !== pixels)
    context.canvas.width = context.canvas.height = pixels;
  context.setTransform(pixels / size, 0, 0, pixels / size, 0, 0);
  context.clearRect(0, 0, size, size);
  context.lineJoin = "round";
  return { context, ...appearance };
}
