import type { VNode } from "preact";
import { cellImage, drawMark } from "../plot/marks.js";
import { useCanvas } from "../plot/use-canvas.js";
import type { Point } from "../scene/scene.js";

const MOST_ROWS = 40;
const EDGE = 12;

export function GramFigure({ points }: { points: readonly Point[] }): VNode {
  const shown = points.slice(0, MOST_ROWS).sort((a, b) => a.label - b.label);
  const canvas = useCanvas((surface) => {
    const { context, size, palette } = surface;
    if (shown.length === 0) return;
    const products = shown.flatMap((a) => shown.map((b) => a.x * b.x + a.y * b.y));
    const image = cellImage(shown.length, [palette.ink, palette.classes[1]], (cell) => [
      Number(products[cell] < 0),
      Math.tanh(1.5 * Math.abs(products[cell])),
    ]);
    context.imageSmoothingEnabled = false;
    context.drawImage(image, EDGE, EDGE, size - EDGE, size - EDGE);
    for (const [k, { label }] of shown.entries()) {
      const along = EDGE + ((size - EDGE) * (k + 0.5)) / shown.length;
      drawMark(surface, along, 5, label, 3.5);
      drawMark(surface, 5, along, label, 3.5);
    }
  });
  return (
    <figure class="gram">
      <div role="img" aria-label="The Gram matrix, sorted by class">
        <canvas ref={canvas} />
      </div>
      <figcaption class="note">
        Each cell is one dot product. Grey is positive: the two points lie the same way from the centre. Orange is
        negative.
      </figcaption>
    </figure>
  );
}
