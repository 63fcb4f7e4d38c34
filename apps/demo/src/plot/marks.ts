import type { Surface } from "./surface.js";

/** A circle, a triangle or a square of about the same area, so that the classes differ in more than colour. */
export function drawMark({ context, palette }: Surface, x: number, y: number, label: number, radius: number): void {
  context.beginPath();
  if (label === 0) context.arc(x, y, radius, 0, 2 * Math.PI);
  else if (label === 2) context.rect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
  else {
    context.moveTo(x, y - 1.35 * radius);
    context.lineTo(x + 1.2 * radius, y + 0.75 * radius);
    context.lineTo(x - 1.2 * radius, y + 0.75 * radius);
    context.closePath();
  }
  context.fillStyle = palette.classes[label];
  context.fill();
  context.strokeStyle = palette.paper;
  context.lineWidth = radius / 5;
  context.stroke();
}

export interface Stroke {
  readonly colour: string;
  readonly width: number;
  readonly dash?: number[];
}

export function strokePath({ context }: Surface, { colour, width, dash = [] }: Stroke): void {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.setLineDash(dash);
  context.stroke();
  context.setLineDash([]);
}

export function drawRing(surface: Surface, x: number, y: number, radius: number, stroke: Stroke): void {
  surface.context.beginPath();
  surface.context.arc(x, y, radius, 0, 2 * Math.PI);
  strokePath(surface, stroke);
}

/** A square image with a pixel for each cell, from the index of its colour and its opacity. */
export function cellImage(
  cells: number,
  colours: readonly string[],
  at: (cell: number) => [number, number],
): OffscreenCanvas {
  const channels = colours.map((hex) => [1, 3, 5].map((start) => Number.parseInt(hex.slice(start, start + 2), 16)));
  const image = new ImageData(cells, cells);
  for (let cell = 0; cell < cells * cells; cell++) {
    const [colour, opacity] = at(cell);
    for (let k = 0; k < 3; k++) image.data[4 * cell + k] = channels[colour][k];
    image.data[4 * cell + 3] = 255 * opacity;
  }
  const canvas = new OffscreenCanvas(cells, cells);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}
