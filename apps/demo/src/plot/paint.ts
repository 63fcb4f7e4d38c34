import {
  type Failure,
  FIELD_EXTENT,
  FIELD_SIZE,
  type Fitted,
  type Line,
  type Picture,
  PLOT_EXTENT,
  type Position,
} from "../fitting/messages.js";
import { figure } from "../format.js";
import type { Point } from "../scene/scene.js";
import { cellImage, drawMark, drawRing, type Stroke, strokePath } from "./marks.js";
import type { Surface } from "./surface.js";

export interface Drawing {
  readonly points: readonly Point[];
  readonly testPoints: readonly Point[];
  readonly hasClasses: boolean;
  readonly result: Fitted | Failure | undefined;
  /** Whether the result has a row for each of these points. It does not just after one is added or erased. */
  readonly rowsMatch: boolean;
  readonly focus: number | undefined;
  /** Whether the point in focus is picked up. */
  readonly isHeld: boolean;
  readonly cursor: Position | undefined;
}

/** In pixels: wide enough to show around a fingertip. */
const HELD_RING = 26;

const pixelOf = ({ size }: Surface, [x, y]: Position): [number, number] => [
  (size * (PLOT_EXTENT + x)) / (2 * PLOT_EXTENT),
  (size * (PLOT_EXTENT - y)) / (2 * PLOT_EXTENT),
];

function trace(surface: Surface, lines: readonly Line[]): void {
  surface.context.beginPath();
  for (const line of lines)
    for (const [k, spot] of line.entries()) surface.context[k === 0 ? "moveTo" : "lineTo"](...pixelOf(surface, spot));
}

function drawLines(surface: Surface, lines: readonly Line[], stroke: Stroke): void {
  trace(surface, lines);
  strokePath(surface, stroke);
}

function drawGrid({ context, size, palette }: Surface): void {
  context.fillStyle = `${palette.rule}99`;
  for (let k = 0.5; k < 5; k++) {
    context.fillRect(Math.round((k * size) / 5), 0, 1, size);
    context.fillRect(0, Math.round((k * size) / 5), size, 1);
  }
}

function drawShade(surface: Surface, { labels, strengths }: NonNullable<Picture["shade"]>): void {
  const { context, size, palette } = surface;
  const image = cellImage(FIELD_SIZE, palette.classes, (cell) => [labels[cell], 0.25 * strengths[cell]]);
  // A sample is the middle of its pixel, so the image reaches half a cell further.
  const half = (((size / 2) * FIELD_EXTENT) / PLOT_EXTENT) * (FIELD_SIZE / (FIELD_SIZE - 1));
  context.save();
  context.transform(1, 0, 0, -1, size / 2, size / 2);
  context.drawImage(image, -half, -half, 2 * half, 2 * half);
  context.restore();
}

function drawWidthLine(surface: Surface, widthLine: Line, width: number | undefined): void {
  const { context, palette } = surface;
  drawLines(surface, [widthLine], { colour: palette.ink, width: 1.5 });
  const [from, to] = widthLine.map((end) => pixelOf(surface, end));
  for (const end of [from, to]) drawRing(surface, ...end, 1.5, { colour: palette.ink, width: 3 });
  const text = `2/‖w‖ = ${figure(width)}`;
  context.font = "600 13px system-ui, sans-serif";
  const length = context.measureText(text).width;
  const [x, y] = [
    Math.min(Math.max(from[0], to[0]) + 14, surface.size - length - 10),
    (from[0] > to[0] ? from : to)[1] + 4,
  ];
  context.beginPath();
  context.roundRect(x - 6, y - 15, length + 12, 22, 6);
  context.fillStyle = `${palette.paper}e6`;
  context.fill();
  context.fillStyle = palette.ink;
  context.fillText(text, x, y);
}

function drawModel(surface: Surface, { picture, otherBoundaries, width }: Fitted): void {
  const { context, palette } = surface;
  if (picture.shade) drawShade(surface, picture.shade);
  if (picture.tube) {
    trace(surface, [picture.tube]);
    context.fillStyle = `${palette.classes[0]}2b`;
    context.fill();
  }
  drawLines(surface, otherBoundaries, { colour: `${palette.ink}55`, width: otherBoundaries.length > 1 ? 1 : 5 });
  drawLines(surface, picture.margins, { colour: `${palette.ink}aa`, width: 1.2, dash: [6, 5] });
  drawLines(surface, picture.slacks, { colour: palette.alert, width: 1.4 });
  drawLines(surface, picture.boundary, { colour: palette.ink, width: 2.4 });
  if (picture.widthLine) drawWidthLine(surface, picture.widthLine, width);
}

/** Joins each class's rows of the proof. With a linear kernel the two figures visibly meet. */
function drawProof(surface: Surface, { rows, meeting }: NonNullable<Failure["proof"]>, points: readonly Point[]): void {
  if (!meeting) return;
  for (const [label, colour] of surface.palette.classes.entries()) {
    const corners = rows
      .filter((row) => points[row].label === label)
      .map((row): Position => [points[row].x, points[row].y]);
    const bearing = ([x, y]: Position): number => Math.atan2(y - meeting[1], x - meeting[0]);
    corners.sort((a, b) => bearing(a) - bearing(b));
    drawLines(surface, [[...corners, ...corners.slice(0, 1)]], { colour, width: 2.5 });
    surface.context.fillStyle = `${colour}30`;
    surface.context.fill();
  }
  drawRing(surface, ...pixelOf(surface, meeting), 2.5, { colour: surface.palette.alert, width: 5 });
}

export function paintPlot(surface: Surface, drawing: Drawing): void {
  const { context, size, palette } = surface;
  const { points, result, rowsMatch, hasClasses, focus, isHeld, cursor } = drawing;
  const radius = Math.max(points.length > 250 ? 2.8 : 3.6, size / (points.length > 250 ? 175 : 135));
  const fitted = rowsMatch && result?.kind === "fitted" ? result : undefined;
  const proof = rowsMatch && result?.kind === "failed" ? result.proof : undefined;
  drawGrid(surface);
  if (result?.kind === "fitted") drawModel(surface, result);
  if (proof) drawProof(surface, proof, points);
  context.globalAlpha = 0.45;
  for (const { x, y, label } of drawing.testPoints)
    drawMark(surface, ...pixelOf(surface, [x, y]), hasClasses ? label : 0, 0.6 * radius);
  const pixels = points.map(({ x, y }) => pixelOf(surface, [x, y]));
  for (const [row, { label }] of points.entries()) {
    context.globalAlpha = proof && !proof.rows.includes(row) ? 0.35 : 1;
    drawMark(surface, ...pixels[row], hasClasses ? label : 0, radius);
    const state = fitted?.rows[row].state;
    if (state === "free") drawRing(surface, ...pixels[row], 2 * radius, { colour: palette.ink, width: 2 });
    if (state === "bounded")
      drawRing(surface, ...pixels[row], 1.9 * radius, { colour: palette.ink, width: 1.2, dash: [2, 2.5] });
  }
  context.globalAlpha = 1;
  const marked = proof?.rows ?? (fitted?.timeline?.unit === "epochs" ? [] : fitted?.moved?.map(({ row }) => row)) ?? [];
  for (const row of marked) drawRing(surface, ...pixels[row], 3 * radius, { colour: palette.alert, width: 2.5 });
  if (fitted && marked.length === 2)
    drawLines(surface, [marked.map((row) => [points[row].x, points[row].y])], {
      colour: `${palette.alert}66`,
      width: 5,
    });
  if (focus !== undefined && isHeld) {
    const label = hasClasses ? points[focus].label : 0;
    drawMark(surface, ...pixels[focus], label, 1.8 * radius);
    drawRing(surface, ...pixels[focus], HELD_RING, { colour: palette.classes[label], width: 3 });
  } else if (focus !== undefined)
    drawRing(surface, ...pixels[focus], 2.8 * radius, { colour: `${palette.ink}44`, width: 5 });
  if (cursor && !isHeld) {
    const [x, y] = pixelOf(surface, cursor);
    context.fillStyle = palette.ink;
    context.fillRect(x - 12, y - 1, 24, 2);
    context.fillRect(x - 1, y - 12, 2, 24);
  }
}
