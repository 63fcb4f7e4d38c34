import { ticks } from "d3-array";
import { printable } from "../terminal/print.js";
import { GRID, type Layer } from "./layers.js";
import type { Point } from "./plane.js";
import type { Axis, Marker, Scene } from "./scene.js";

const FRAME = { left: 80, top: 48, width: 680, height: 512 };
const [WIDTH, INK] = [980, "#222222"];
const LEGEND_ROWS = 22;

/** A circle, a triangle, a square, a diamond and a wedge, about the origin. */
const SHAPES = [
  "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  "M0-4.5l4.2 7.3h-8.4z",
  "M-3.2-3.2h6.4v6.4h-6.4z",
  "M0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z",
  "M0 4.5l4.2-7.3h-8.4z",
];
const STROKES = { boundary: 'stroke-width="1.6"', margin: 'stroke-width="1" stroke-dasharray="5 4"' };

/** A user's text stays text, and characters that XML forbids are written as escapes. */
function escaped(content: string, longest: number): string {
  const characters = [...printable(content).replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")];
  const shown = characters.length > longest ? `${characters.slice(0, longest - 1).join("")}…` : characters.join("");
  return shown.replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

const pixel = (value: number): string => String(Math.round(10 * value) / 10);

function text(x: number, y: number, content: string, attributes: string = "", longest: number = 130): string {
  return `<text x="${pixel(x)}" y="${pixel(y)}" ${attributes}>${escaped(content, longest)}</text>`;
}

function toPixels([across, up]: readonly number[]): Point {
  return [FRAME.left + across * FRAME.width, FRAME.top + (1 - up) * FRAME.height];
}

const shareAlong = ({ least, most }: Axis, value: number): number => (value - least) / (most - least);

function mark([x, y]: Point, { colour, shape }: Marker): string {
  return `<path d="${SHAPES[shape % SHAPES.length]}" transform="translate(${pixel(x)} ${pixel(y)})" fill="${colour}"/>`;
}

const ring = ([x, y]: Point): string => `<circle cx="${pixel(x)}" cy="${pixel(y)}" r="6.5"/>`;

/** An outline counts node k of the grid as k + ½, and node 1 is on the frame. */
function pathOf({ role, colour, rings }: Layer): string {
  const place = ([across, up]: readonly number[]): string =>
    toPixels([(across - 1.5) / (GRID.across - 3), (up - 1.5) / (GRID.up - 3)])
      .map(pixel)
      .join(" ");
  const d = rings.map((points) => `M${points.map(place).join("L")}Z`).join("");
  const paint =
    role === "region" ? `fill="${colour}" fill-rule="evenodd"` : `fill="none" stroke="${INK}" ${STROKES[role]}`;
  return d && `<path class="${role}" ${paint} d="${d}"/>`;
}

function drawAxis(axis: Axis, isUp: boolean): string[] {
  const { name, type, centre, spread, least, most } = axis;
  if (name === "") return [];
  const bottom = FRAME.top + FRAME.height;
  const labels = ticks(centre + spread * least, centre + spread * most, 6).map((value) => {
    const share = shareAlong(axis, (value - centre) / spread);
    const [x, y] = toPixels([share, share]);
    const label = type === "date" ? (new Date(value * 86_400_000).toJSON() ?? "").slice(0, 10) : String(value);
    return isUp
      ? text(FRAME.left - 6, y + 4, label, 'text-anchor="end"')
      : text(x, bottom + 18, label, 'text-anchor="middle"');
  });
  const [x, y] = toPixels([0.5, 0.5]);
  const title = isUp
    ? text(-y, 18, name, 'text-anchor="middle" transform="rotate(-90)"', 70)
    : text(x, bottom + 40, name, 'text-anchor="middle"', 90);
  return [...labels, title];
}

function drawLegend({ legend, layers, supportVectors }: Scene): string[] {
  const x = FRAME.left + FRAME.width + 28;
  const entries = legend
    .slice(0, LEGEND_ROWS)
    .map((entry) => ({ name: entry.name, sample: (y: number) => mark([x, y], entry) }));
  if (legend.length > LEGEND_ROWS) entries.push({ name: `and ${legend.length - LEGEND_ROWS} more`, sample: () => "" });
  if (supportVectors.length > 0)
    entries.push({ name: "support vector", sample: (y) => `<g fill="none" stroke="${INK}">${ring([x, y])}</g>` });
  const names =
    legend.length > 0 ? { boundary: "boundary", margin: "margin" } : { boundary: "prediction", margin: "tube" };
  for (const role of ["boundary", "margin"] as const) {
    if (layers.some((layer) => layer.role === role))
      entries.push({
        name: names[role],
        sample: (y) => `<path d="M${x - 10} ${y}h20" stroke="${INK}" ${STROKES[role]}/>`,
      });
  }
  return entries.flatMap(({ name, sample }, k) => [
    sample(FRAME.top + 10 + 20 * k),
    text(x + 16, FRAME.top + 14 + 20 * k, name, "", 26),
  ]);
}

export function drawScene(scene: Scene): string {
  const { title, notes, axes, layers, points, supportVectors } = scene;
  const at = (point: Point): Point => toPixels(point.map((value, k) => shareAlong(axes[k], value)));
  const frame = `x="${FRAME.left}" y="${FRAME.top}" width="${FRAME.width}" height="${FRAME.height}"`;
  const notesTop = FRAME.top + FRAME.height + 66;
  const height = notesTop + 18 * notes.length - 4;
  const hasLines = layers.some(({ role }) => role !== "region");
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="sans-serif" font-size="13" fill="${INK}">`,
    `<title>${escaped(title, 200)}</title>`,
    `<rect width="100%" height="100%" fill="white"/><clipPath id="frame"><rect ${frame}/></clipPath>`,
    text(FRAME.left, 30, title, 'font-size="16" font-weight="bold"', 90),
    `<g clip-path="url(#frame)"><g opacity="${hasLines ? 0.14 : 0.45}">`,
    ...layers.filter(({ role }) => role === "region").map(pathOf),
    `</g><g class="rows" stroke="white" stroke-width="0.6">`,
    ...points.map((point) => mark(at(point.at), point)),
    `</g><g class="support-vectors" fill="none" stroke="${INK}" stroke-width="0.8" opacity="${supportVectors.length > 500 ? 0.3 : 1}">`,
    ...supportVectors.map((point) => ring(at(point))),
    "</g>",
    ...layers.filter(({ role }) => role !== "region").map(pathOf),
    `</g><rect ${frame} fill="none" stroke="#999999"/>`,
    ...axes.flatMap((axis, k) => drawAxis(axis, k === 1)),
    ...drawLegend(scene),
    ...notes.map((note, k) => text(FRAME.left, notesTop + 18 * k, note, 'fill="#555555"')),
    "</svg>\n",
  ]
    .filter(Boolean)
    .join("\n");
}
