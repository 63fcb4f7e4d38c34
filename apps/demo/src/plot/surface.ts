/** The style sheet's colours, as six-digit hex. */
export interface Palette {
  readonly classes: readonly string[];
  readonly ink: string;
  readonly paper: string;
  readonly rule: string;
  readonly alert: string;
}

/** How a square canvas appears on the page: `size` CSS pixels wide, and `pixels` real ones. */
export interface Look {
  readonly size: number;
  readonly pixels: number;
  readonly palette: Palette;
}

/** A square to draw on, in CSS pixels. */
export interface Surface extends Look {
  readonly pen: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;
}

export function blankSurface(pen: Surface["pen"], look: Look): Surface {
  const { size, pixels } = look;
  if (pen.canvas.width !== pixels || pen.canvas.height !== pixels) pen.canvas.width = pen.canvas.height = pixels;
  pen.setTransform(pixels / size, 0, 0, pixels / size, 0, 0);
  pen.clearRect(0, 0, size, size);
  pen.lineJoin = "round";
  return { pen, ...look };
}
