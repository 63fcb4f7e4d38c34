import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { useWorkerResult } from "../fitting/use-worker-result.js";
import { cellImage, drawMark } from "../plot/marks.js";
import { useCanvas } from "../plot/use-canvas.js";
import { KERNELS, optionsOf } from "../scene/settings.js";
import type { Editor } from "../scene/use-scene.js";

const MOST_ROWS = 40;
const EDGE = 12;

export function GramFigure({ editor: { scene, points } }: { editor: Editor }): VNode {
  const sorted = useMemo(() => points.slice(0, MOST_ROWS).sort((a, b) => a.label - b.label), [points]);
  const { result, input } = useWorkerResult("gram", { scene, points: sorted });
  const { kernel: type = "linear" } = optionsOf(input?.scene ?? scene);
  const canvas = useCanvas((surface) => {
    const { context, size, palette } = surface;
    if (result?.kind !== "matrix" || !input) return;
    const { values, unit } = result;
    const shown = input.points;
    // A scale that followed the values would recolour every cell when one point moves.
    const image = cellImage(shown.length, [palette.ink, palette.classes[1]], (cell) => [
      Number(values[cell] < 0),
      Math.tanh(Math.abs(values[cell]) / unit),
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
      {result?.kind === "failed" ? (
        <figcaption class="notice">{result.message}</figcaption>
      ) : (
        <figcaption class="note">
          Each cell is {type === "linear" ? "the dot product" : `the ${KERNELS[type]} kernel's value`} of two points.
          Grey is positive, and orange is negative.{" "}
          {points.length > MOST_ROWS && `Only the first ${MOST_ROWS} points are shown.`}
        </figcaption>
      )}
    </figure>
  );
}
