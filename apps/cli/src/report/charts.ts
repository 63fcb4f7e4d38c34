// The report's charts, as inline SVG.

import * as Plot from "@observablehq/plot";
import { type Importance, precisionRecallCurve, rocCurve } from "@svm/core";
import { bin, extent, mean } from "d3-array";
import { parseHTML } from "linkedom";
import { CLASS_COLOURS } from "../plot/colours.js";
import { printable, shortened } from "../terminal/print.js";
import { Markup } from "./html.js";

export type Point = readonly [x: number, y: number];

const BLUE = CLASS_COLOURS[0];
const ORANGE = CLASS_COLOURS[5];
const BASELINE = { stroke: "#666", strokeDasharray: "4 4" };
const DIAGONAL: Point[] = [
  [0, 0],
  [1, 1],
];
const SHOWN_IMPORTANCES = 20;

function chart(ariaLabel: string, options: Plot.PlotOptions): Markup {
  const { document } = parseHTML("<html></html>");
  const svg = Plot.plot({
    document,
    ariaLabel,
    width: 420,
    height: 340,
    marginLeft: 56,
    marginBottom: 42,
    marginTop: 30,
    grid: true,
    ...options,
  });
  svg.setAttribute("role", "img");
  svg.setAttribute("font-size", "13");
  // The chart is one image to a screen reader, so its parts need no names.
  for (const part of Array.from(svg.querySelectorAll("[aria-label]"))) part.removeAttribute("aria-label");
  return new Markup(svg.outerHTML);
}

function unitSquare(x: string, y: string): Plot.PlotOptions {
  return { x: { domain: [0, 1], label: x, ticks: 5 }, y: { domain: [0, 1], label: y, ticks: 5 } };
}

/** One point for each cell of a grid, so that the page's size does not grow with the rows. */
function thinned(points: readonly Point[], cells: number): Point[] {
  const cellAlong = (axis: number): ((point: Point) => number) => {
    const [least = 0, most = 0] = extent(points, (point) => point[axis]);
    return (point: Point): number => Math.round((cells * (point[axis] - least)) / (most - least || 1));
  };
  const column = cellAlong(0);
  const row = cellAlong(1);
  return [...new Map(points.map((point) => [column(point) * (cells + 1) + row(point), point])).values()];
}

/** `chosen` is where the model's own predictions lie. */
export function precisionRecallChart(
  isPositive: boolean[],
  scores: readonly number[],
  chosen: Point | undefined,
): Markup {
  const { precision, recall } = precisionRecallCurve(isPositive, scores);
  const points = recall.map((found, k): Point => [found, precision[k]]);
  return chart("Precision against recall", {
    ...unitSquare("Recall", "Precision"),
    marks: [
      Plot.ruleY([precision[0]], BASELINE),
      Plot.line(thinned(points, 400), { stroke: BLUE, strokeWidth: 2, curve: "step-after" }),
      Plot.dot(chosen ? [chosen] : [], { fill: ORANGE, stroke: "white", r: 6 }),
    ],
  });
}

export function rocChart(isPositive: boolean[], scores: readonly number[], chosen: Point): Markup {
  const { falsePositiveRate, truePositiveRate } = rocCurve(isPositive, scores);
  const points = falsePositiveRate.map((rate, k): Point => [rate, truePositiveRate[k]]);
  return chart("The ROC curve", {
    ...unitSquare("False positive rate", "Recall"),
    marks: [
      Plot.line(DIAGONAL, BASELINE),
      Plot.line(thinned(points, 400), { stroke: BLUE, strokeWidth: 2 }),
      Plot.dot([chosen], { fill: ORANGE, stroke: "white", r: 6 }),
    ],
  });
}

/** Each forecast is a probability, and 1 if it came true or else 0. */
export function reliabilityChart(forecasts: readonly Point[]): Markup {
  const tenths = bin<Point, number>()
    .value(([chance]) => chance)
    .domain([0, 1])
    .thresholds(Array.from({ length: 9 }, (_, k) => (k + 1) / 10))(forecasts)
    .filter(({ length }) => length > 0)
    .map((rows) => ({ x: mean(rows, (row) => row[0]), y: mean(rows, (row) => row[1]), rows: rows.length }));
  return chart("Observed rate against predicted probability", {
    ...unitSquare("Predicted probability", "Observed rate"),
    r: { range: [2.5, 10] },
    marks: [
      Plot.line(DIAGONAL, BASELINE),
      Plot.line(tenths, { x: "x", y: "y", stroke: BLUE }),
      Plot.dot(tenths, { x: "x", y: "y", r: "rows", fill: BLUE, stroke: "white" }),
    ],
  });
}

/** Large numbers are written as 200K, so that they fit beside the axis. */
function numberAxis(label: string, values: readonly number[]): Plot.ScaleOptions {
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 });
  const isLarge = values.some((value) => Math.abs(value) >= 1e4);
  return { label, ticks: 5, nice: true, ...(isLarge && { tickFormat: compact.format }) };
}

/** Each point is a prediction and its residual. */
export function residualChart(points: readonly Point[]): Markup {
  return chart("Residuals against predictions", {
    x: numberAxis(
      "Prediction",
      points.map(([x]) => x),
    ),
    y: numberAxis(
      "True value minus prediction",
      points.map(([, y]) => y),
    ),
    marks: [Plot.dot(thinned(points, 120), { fill: BLUE, fillOpacity: 0.45, r: 1.8 }), Plot.ruleY([0], BASELINE)],
  });
}

export function residualHistogram(residuals: readonly number[]): Markup {
  return chart("How often each residual occurs", {
    x: numberAxis("True value minus prediction", residuals),
    y: { label: "Rows" },
    marks: [
      Plot.rectY(residuals, { ...Plot.binX({ y: "count" }, { thresholds: 40 }), fill: BLUE }),
      Plot.ruleX([0], BASELINE),
    ],
  });
}

export function importanceChart(all: readonly Importance[], metric: string): Markup {
  const shown = all.slice(0, SHOWN_IMPORTANCES);
  const names = shown.map(({ column }) =>
    shortened(printable(typeof column === "number" ? `feature ${column}` : column), 24),
  );
  const place = (_: Importance, k: number): number => k;
  return chart(`Columns by importance: ${names.join(", ")}`.replace(/[<>&"]/g, " "), {
    height: 60 + 24 * shown.length,
    marginTop: 8,
    marginLeft: 14 + 8 * Math.max(...names.map(({ length }) => length)),
    grid: false,
    x: { label: `Drop in ${metric}`, grid: true, ticks: 4, nice: true },
    y: { label: null, domain: shown.map(place), tickFormat: (k: number) => names[k], tickSize: 0 },
    marks: [
      Plot.barX(shown, { x: "drop", y: place, fill: BLUE }),
      Plot.ruleY(shown, { x1: (row) => row.drop - row.deviation, x2: (row) => row.drop + row.deviation, y: place }),
      Plot.ruleX([0]),
    ],
  });
}
