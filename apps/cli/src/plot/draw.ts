// A scene as an SVG file. The library's own titles and legends are HTML, so these are marks in the margins.

import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { printable, rounded, shortened } from "../terminal/print.js";
import { GRID, type Layer } from "./layers.js";
import type { Point } from "./plane.js";
import type { Axis, Marker, Scene } from "./scene.js";

const INK = "#222222";
const LEGEND_ROWS = 22;
const LINE_HEIGHT = 20;
const DAY = 86_400_000;
const SYMBOLS = ["circle", "triangle", "square", "diamond", "star"] as const;
const DASH: Plot.SymbolType = {
  draw(context: CanvasPath): void {
    context.moveTo(-10, 0);
    context.lineTo(10, 0);
  },
};
const RING = { r: 6.5, stroke: INK, strokeWidth: 0.8 };
const STROKES = {
  boundary: { stroke: INK, strokeWidth: 1.6 },
  margin: { stroke: INK, strokeWidth: 1, strokeDasharray: "5 4" },
};

/** Without the characters that XML forbids. */
function labelOf(text: string, longest: number): string {
  return shortened(printable(text).replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd"), longest);
}

const symbolOf = ({ shape }: Marker): Plot.SymbolName => SYMBOLS[shape % SYMBOLS.length];

/** From the plane's coordinate to the column's own units, which for a date are milliseconds. Ranks stay as they are. */
function inUnits({ type, centre, spread, valueAt }: Axis, value: number): number {
  if (valueAt) return value;
  return (centre + spread * value) * (type === "date" ? DAY : 1);
}

function scaleOf(axis: Axis): Plot.ScaleOptions {
  const domain = [inUnits(axis, axis.least), inUnits(axis, axis.most)];
  if (axis.name === "") return { domain, axis: null };
  const common = { domain, label: labelOf(axis.name, 70), labelAnchor: "center", labelArrow: false, ticks: 6 } as const;
  const { valueAt } = axis;
  if (valueAt) {
    const label = `${common.label} (spaced by rank)`;
    const tickFormat = (tick: number): string => (Number.isNaN(valueAt(tick)) ? "" : rounded(valueAt(tick)));
    return { ...common, type: "linear", label, tickFormat };
  }
  return axis.type === "date" ? { ...common, type: "utc" } : { ...common, type: "linear", tickFormat: String };
}

/** Each node of the grid is the middle of a cell, and the second from each end lies on the frame. */
function gridEdges(axis: Axis, nodes: number): number[] {
  const overhang = (1.5 * (axis.most - axis.least)) / (nodes - 3);
  return [inUnits(axis, axis.least - overhang), inUnits(axis, axis.most + overhang)];
}

function contourOf({ role, colour, values, level }: Layer, [across, up]: readonly Axis[]): Plot.Markish {
  const [x1, x2] = gridEdges(across, GRID.across);
  const [y1, y2] = gridEdges(up, GRID.up);
  return Plot.contour(values, {
    width: GRID.across,
    height: GRID.up,
    x1,
    x2,
    y1,
    y2,
    value: Plot.identity,
    thresholds: [level],
    clip: true,
    className: role,
    ...(role === "region" ? { fill: colour } : STROKES[role]),
  });
}

function legendOf({ legend, layers, supportVectors }: Scene): Plot.Markish[] {
  const entries: [name: string, sample?: Plot.DotOptions][] = legend
    .slice(0, LEGEND_ROWS)
    .map((entry) => [entry.name, { r: 3.5, fill: entry.colour, symbol: symbolOf(entry) }]);
  if (legend.length > LEGEND_ROWS) entries.push([`and ${legend.length - LEGEND_ROWS} more`]);
  if (supportVectors.length > 0) entries.push(["support vector", RING]);
  const names =
    legend.length > 0 ? { boundary: "boundary", margin: "margin" } : { boundary: "prediction", margin: "tube" };
  for (const role of ["boundary", "margin"] as const) {
    if (layers.some((layer) => layer.role === role)) entries.push([names[role], { ...STROKES[role], symbol: DASH }]);
  }
  return entries.flatMap(([name, sample], k) => {
    const place = { frameAnchor: "top-right", dy: 10 + LINE_HEIGHT * k } as const;
    return [
      sample && Plot.dot([0], { ...place, dx: 28, ...sample }),
      Plot.text([labelOf(name, 26)], { ...place, dx: 44, textAnchor: "start", lineAnchor: "middle" }),
    ];
  });
}

export function drawScene(scene: Scene): string {
  const { title, notes, axes, layers, points, supportVectors } = scene;
  const x = (at: Point): number => inUnits(axes[0], at[0]);
  const y = (at: Point): number => inUnits(axes[1], at[1]);
  const regions = layers.filter(({ role }) => role === "region");
  const lines = layers.filter(({ role }) => role !== "region");
  const marginBottom = 62 + LINE_HEIGHT * notes.length;
  const svg = Plot.plot({
    document: parseHTML("<html></html>").document,
    width: 980,
    height: 560 + marginBottom,
    marginTop: 48,
    marginRight: 220,
    marginBottom,
    marginLeft: 80,
    x: { ...scaleOf(axes[0]), labelOffset: 48 },
    y: scaleOf(axes[1]),
    marks: [
      regions.map((layer) => contourOf(layer, axes)),
      // The regions are solid, since bands lie over each other, and this pales them all.
      Plot.frame({ fill: "white", fillOpacity: lines.length > 0 ? 0.86 : 0.55, stroke: "#999999" }),
      Plot.dot(points, {
        x: ({ at }) => x(at),
        y: ({ at }) => y(at),
        fill: "colour",
        symbol: symbolOf,
        r: 3.5,
        stroke: "white",
        strokeWidth: 0.6,
        className: "rows",
      }),
      Plot.dot(supportVectors, {
        x,
        y,
        ...RING,
        strokeOpacity: supportVectors.length > 500 ? 0.3 : 1,
        clip: true,
        className: "support-vectors",
      }),
      lines.map((layer) => contourOf(layer, axes)),
      Plot.text([labelOf(title, 90)], { frameAnchor: "top-left", dy: -30, fontSize: 16, fontWeight: "bold" }),
      notes.map((note, k) =>
        Plot.text([note], { frameAnchor: "bottom-left", dy: 70 + LINE_HEIGHT * k, fill: "#555555" }),
      ),
      legendOf(scene),
    ],
  });
  const attributes = { xmlns: "http://www.w3.org/2000/svg", role: "img", color: INK, "font-size": "13" };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, value);
  svg.insertAdjacentHTML("afterbegin", '<rect width="100%" height="100%" fill="white"></rect>');
  // An HTML title, unlike this one, would be written without escapes.
  const heading = svg.ownerDocument.createElementNS(attributes.xmlns, "title");
  heading.textContent = labelOf(title, 200);
  svg.prepend(heading);
  return `${svg.outerHTML}\n`;
}
