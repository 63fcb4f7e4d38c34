import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Slider } from "../controls/slider.js";
import type { JobResults } from "../fitting/messages.js";
import { useWorkerResult } from "../fitting/use-worker-result.js";
import { drawMark, strokePath } from "../plot/marks.js";
import type { Surface } from "../plot/surface.js";
import { useCanvas } from "../plot/use-canvas.js";
import type { Point } from "../scene/scene.js";
import type { Editor } from "../scene/use-scene.js";

const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];
const RISE_MS = 2200;

function paintLift(
  surface: Surface,
  points: readonly Point[],
  plane: JobResults["lift"] | undefined,
  lift: number,
  turn: number,
): void {
  const { context, size, palette } = surface;
  // The camera comes down from overhead as the points rise.
  const tilt = 1.4 * lift;
  const [cos, sin] = [Math.cos(turn * lift), Math.sin(turn * lift)];
  const project = (x: number, y: number, z: number): [number, number] => [
    size * (0.5 + 0.34 * (x * cos - y * sin)),
    size * (0.5 + 0.36 * lift - 0.34 * (x * sin + y * cos) * Math.cos(tilt) - 0.62 * z * lift * Math.sin(tilt)),
  ];
  const drawSheet = (heightAt: (x: number, y: number) => number, colour: string): void => {
    context.beginPath();
    for (const [x, y] of CORNERS) context.lineTo(...project(x, y, heightAt(x, y)));
    context.closePath();
    context.fillStyle = `${colour}30`;
    context.fill();
    strokePath(surface, { colour, width: 1 });
  };
  const [a, b, c] = plane?.weights ?? [0, 0, 0];
  const planeAt = (x: number, y: number): number => (plane && c !== 0 ? -(a * x + b * y + plane.intercept) / c : 0);
  const drawPoints = (above: boolean): void => {
    for (const { x, y, label } of points)
      if (x * x + y * y > planeAt(x, y) === above) drawMark(surface, ...project(x, y, x * x + y * y), label, 3.2);
  };
  drawSheet(() => 0, palette.rule);
  drawPoints(false);
  context.globalAlpha = Math.max(0, 2.5 * lift - 1.5);
  if (c !== 0) drawSheet(planeAt, palette.ink);
  context.globalAlpha = 1;
  drawPoints(true);
}

export function LiftFigure({ editor }: { editor: Editor }): VNode {
  const { result } = useWorkerResult("lift", editor);
  const [lift, setLift] = useState(1);
  const [turn, setTurn] = useState(200);
  useEffect(() => {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return undefined;
    const started = performance.now();
    const rise = (): void => {
      const share = Math.min(1, (performance.now() - started) / RISE_MS);
      setLift(share * share * (3 - 2 * share));
      if (share < 1) frame = requestAnimationFrame(rise);
    };
    let frame = requestAnimationFrame(rise);
    return () => cancelAnimationFrame(frame);
  }, []);
  const plane = result?.kind === "plane" ? result : undefined;
  const canvas = useCanvas((surface) => paintLift(surface, editor.points, plane, lift, (turn * Math.PI) / 180));
  return (
    <figure class="lift">
      <div
        role="img"
        aria-label={`The points lifted onto a bowl${plane?.errors === 0 ? ", and the plane that separates them" : ""}`}
      >
        <canvas ref={canvas} />
      </div>
      <div>
        <Slider label="Lift" value={Number(lift.toFixed(2))} range={[0, 1]} step={0.01} onChange={setLift} />
        <Slider label="Turn" value={turn} range={[0, 360]} step={1} onChange={setTurn} />
        {result?.kind === "failed" && <p class="notice">{result.message}</p>}
        {plane && plane.errors > 0 && <p class="note">This plane gets {plane.errors} of the points wrong.</p>}
      </div>
    </figure>
  );
}
