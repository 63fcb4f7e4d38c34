import {
  FIELD_REACH,
  FIELD_SIZE,
  type Fitted,
  type Line,
  type Picture,
  REACH,
  type Refused,
  type Spot,
} from "../fitting/messages.js";
import { figure } from "../format.js";
import type { Point } from "../scene/scene.js";
import { cellImage, drawMark, drawRing, type Stroke, strokePath } from "./marks.js";
import type { Surface } from "./surface.js";

export interface Drawing {
  readonly points: readonly Point[];
  readonly testPoints: readonly Point[];
  readonly hasClasses: boolean;
  readonly answer: Fitted | Refused | undefined;
  /** Whether the answer's rows are these points, which they are not just after one is added or erased. */
  readonly rowsMatch: boolean;
  readonly focus: number | undefined;
  readonly cursor: Spot | undefined;
}

const pixelOf = ({ size }: Surface, [x, y]: Spot): [number, number] => [
  (size * (REACH + x)) / (2 * REACH),
  (size * (REACH - y)) / (2 * REACH),
];

function trace(surface: Surface, lines: readonly Line[]): void {
  surface.pen.beginPath();
  for (const line of lines)
    for (const [k, spot] of line.entries()) surface.pen[k === 0 ? "moveTo" : "lineTo"](...pixelOf(surface, spot));
}

function drawLines(surface: Surface, lines: readonly Line[], stroke: Stroke): void {
  trace(surface, lines);
  strokePath(surface, stroke);
}

function drawGrid({ pen, size, palette }: Surface): void {
  pen.fillStyle = `${palette.rule}99`;
  for (let k = 0.5; k < 5; k++) {
    pen.fillRect(Math.round((k * size) / 5), 0, 1, size);
    pen.fillRect(0, Math.round((k * size) / 5), size, 1);
  }
}

function drawShade(surface: Surface, { labels, strengths }: NonNullable<Picture["shade"]>): void {
  const { pen, size, palette } = surface;
  const image = cellImage(FIELD_SIZE, palette.classes, (cell) => [labels[cell], 0.25 * strengths[cell]]);
  // A sample is the middle of its pixel, so the image reaches half a cell further.
  const half = (((size / 2) * FIELD_REACH) / REACH) * (FIELD_SIZE / (FIELD_SIZE - 1));
  pen.save();
  pen.transform(1, 0, 0, -1, size / 2, size / 2);
  pen.drawImage(image, -half, -half, 2 * half, 2 * half);
  pen.restore();
}

function drawRuler(surface: Surface, ruler: Line, width: number | undefined): void {
  const { pen, palette } = surface;
  drawLines(surface, [ruler], { colour: palette.ink, width: 1.5 });
  const [from, to] = ruler.map((end) => pixelOf(surface, end));
  for (const end of [from, to]) drawRing(surface, ...end, 1.5, { colour: palette.ink, width: 3 });
  const text = `2/‖w‖ = ${figure(width)}`;
  pen.font = "600 13px system-ui, sans-serif";
  const length = pen.measureText(text).width;
  const [x, y] = [
    Math.min(Math.max(from[0], to[0]) + 14, surface.size - length - 10),
    (from[0] > to[0] ? from : to)[1] + 4,
  ];
  pen.beginPath();
  pen.roundRect(x - 6, y - 15, length + 12, 22, 6);
  pen.fillStyle = `${palette.paper}e6`;
  pen.fill();
  pen.fillStyle = palette.ink;
  pen.fillText(text, x, y);
}

function drawModel(surface: Surface, { picture, rivals, width }: Fitted): void {
  const { pen, palette } = surface;
  if (picture.shade) drawShade(surface, picture.shade);
  if (picture.tube) {
    trace(surface, [picture.tube]);
    pen.fillStyle = `${palette.classes[0]}2b`;
    pen.fill();
  }
  drawLines(surface, rivals, { colour: `${palette.ink}55`, width: rivals.length > 1 ? 1 : 5 });
  drawLines(surface, picture.margins, { colour: `${palette.ink}aa`, width: 1.2, dash: [6, 5] });
  drawLines(surface, picture.slacks, { colour: palette.alert, width: 1.4 });
  drawLines(surface, picture.boundary, { colour: palette.ink, width: 2.4 });
  if (picture.ruler) drawRuler(surface, picture.ruler, width);
}

/** Joins each class's rows of the proof. With a linear kernel the two figures visibly meet. */
function drawProof(surface: Surface, { rows, meeting }: NonNullable<Refused["proof"]>, points: readonly Point[]): void {
  if (!meeting) return;
  for (const [label, colour] of surface.palette.classes.entries()) {
    const corners = rows
      .filter((row) => points[row].label === label)
      .map((row): Spot => [points[row].x, points[row].y]);
    const bearing = ([x, y]: Spot): number => Math.atan2(y - meeting[1], x - meeting[0]);
    corners.sort((a, b) => bearing(a) - bearing(b));
    drawLines(surface, [[...corners, ...corners.slice(0, 1)]], { colour, width: 2.5 });
    surface.pen.fillStyle = `${colour}30`;
    surface.pen.fill();
  }
  drawRing(surface, ...pixelOf(surface, meeting), 2.5, { colour: surface.palette.alert, width: 5 });
}

export function paintPlot(surface: Surface, drawing: Drawing): void {
  const { pen, size, palette } = surface;
  const { points, answer, rowsMatch, hasClasses, focus, cursor } = drawing;
  const radius = Math.max(points.length > 250 ? 2.8 : 3.6, size / (points.length > 250 ? 175 : 135));
  const fitted = rowsMatch && answer?.kind === "fitted" ? answer : undefined;
  const proof = rowsMatch && answer?.kind === "refused" ? answer.proof : undefined;
  drawGrid(surface);
  if (answer?.kind === "fitted") drawModel(surface, answer);
  if (proof) drawProof(surface, proof, points);
  pen.globalAlpha = 0.45;
  for (const { x, y, label } of drawing.testPoints)
    drawMark(surface, ...pixelOf(surface, [x, y]), hasClasses ? label : 0, 0.6 * radius);
  const pixels = points.map(({ x, y }) => pixelOf(surface, [x, y]));
  for (const [row, { label }] of points.entries()) {
    pen.globalAlpha = proof && !proof.rows.includes(row) ? 0.35 : 1;
    drawMark(surface, ...pixels[row], hasClasses ? label : 0, radius);
    const state = fitted?.rows[row].state;
    if (state === "free") drawRing(surface, ...pixels[row], 2 * radius, { colour: palette.ink, width: 2 });
    if (state === "bounded")
      drawRing(surface, ...pixels[row], 1.9 * radius, { colour: palette.ink, width: 1.2, dash: [2, 2.5] });
  }
  pen.globalAlpha = 1;
  const marked =
    proof?.rows ?? (fitted?.timeline?.solver === "epochs" ? [] : fitted?.moved.map(({ row }) => row)) ?? [];
  for (const row of marked) drawRing(surface, ...pixels[row], 3 * radius, { colour: palette.alert, width: 2.5 });
  if (fitted && marked.length === 2)
    drawLines(surface, [marked.map((row) => [points[row].x, points[row].y])], {
      colour: `${palette.alert}66`,
      width: 5,
    });
  if (focus !== undefined && pixels[focus])
    drawRing(surface, ...pixels[focus], 2.8 * radius, { colour: `${palette.ink}44`, width: 5 });
  if (cursor) {
    const [x, y] = pixelOf(surface, cursor);
    pen.fillStyle = palette.ink;
    pen.fillRect(x - 12, y - 1, 24, 2);
    pen.fillRect(x - 1, y - 12, 2, 24);
  }
}
