// What a picture holds, in the plane's coordinates.

import type { Label, Matrix, Model } from "@svm/core";
import { type Feature, type Features, featuresOf } from "@svm/core";
import { type Dataset, withLineNumbers } from "../input/dataset.js";
import { hasWeightsOnly, kernelText } from "../output/summary.js";
import { rounded } from "../terminal/print.js";
import { CLASS_COLOURS, colourAt } from "./colours.js";
import { bandLayers, classLayers, curveLayers, GRID, type Layer } from "./layers.js";
import { featurePlane, type Plane, type Point, principalPlane } from "./plane.js";

export interface Axis extends Feature {
  readonly least: number;
  readonly most: number;
}

export interface Marker {
  readonly colour: string;
  readonly shape: number;
}

export interface Scene {
  readonly title: string;
  readonly notes: readonly string[];
  readonly axes: readonly Axis[];
  readonly layers: readonly Layer[];
  readonly points: readonly (Marker & { readonly at: Point })[];
  readonly supportVectors: readonly Point[];
  readonly legend: readonly (Marker & { readonly name: string })[];
}

const MOST_POINTS = 5000;
const UNKNOWN: Marker = { colour: "#bbbbbb", shape: 0 };

const plainAxis = (name: string): Feature => ({ name, type: "number", centre: 0, spread: 1 });

export function sceneOf(whole: Model, data: Dataset): Scene {
  const features = featuresOf(whole);
  const { model, count } = features;
  const X = withLineNumbers(data, () => features.encode(data.X));
  const notes: string[] = [];
  const { plane, names } = choosePlane(features, X, notes);
  const isCurve = count === 1 && model.kind === "regressor";
  const predicted: Label[] = model.predict(X);
  const labels = data.y.map((label, row) => (model.kind === "one-class" ? predicted[row] : (label ?? predicted[row])));
  if (data.y.includes(null) && model.kind !== "one-class") notes.push("Rows with no target are shown as predicted.");

  // With one feature the second axis is the target, or is only there to keep the points from overlapping.
  const places = plane
    .project(X)
    .map(
      ([across, up], row): Point => [across, isCurve ? Number(labels[row]) : count === 1 ? (row * 0.618034) % 1 : up],
    );
  if (count === 1) names[1] = plainAxis(isCurve ? (data.target ?? "target") : "");
  const axes = names.map((feature, k) => ({ ...feature, ...padded(places.map((place) => place[k])) }));
  const nodes = Array.from(
    { length: GRID.across * GRID.up },
    (_, k): Point => [
      nodeAt(axes[0], k % GRID.across, GRID.across),
      nodeAt(axes[1], Math.floor(k / GRID.across), GRID.up),
    ],
  );
  const grid = plane.rowsAt(nodes);
  const { least, most } = extent(model.kind === "regressor" ? labels.map(Number) : [0, 1]);
  const layers =
    model.kind !== "regressor"
      ? classLayers(model, grid)
      : isCurve
        ? curveLayers(
            model,
            grid,
            nodes.map(([, up]) => up),
          )
        : bandLayers(model, grid, least, most);

  const classes: readonly Label[] = model.kind === "classifier" ? model.classes : [1, -1];
  const markerOf = (label: Label): Marker => {
    if (model.kind === "regressor")
      return { colour: isCurve ? CLASS_COLOURS[0] : colourAt((Number(label) - least) / (most - least || 1)), shape: 0 };
    const k = classes.indexOf(label);
    return k < 0 ? UNKNOWN : { colour: CLASS_COLOURS[k % CLASS_COLOURS.length], shape: k };
  };
  const keys =
    model.kind !== "regressor"
      ? classes
      : isCurve
        ? []
        : [1, 0.75, 0.5, 0.25, 0].map((share) => Number(rounded(least + share * (most - least), 3)));
  const nameOf = (label: Label): string =>
    model.kind === "one-class" ? (label === 1 ? "inlier" : "outlier") : String(label);
  const every = Math.ceil(X.rows / MOST_POINTS);
  if (every > 1) notes.push(`One row in ${every} is shown.`);
  return {
    title: `${data.target ?? whole.kind}: ${kernelText(model.kernel)}`,
    notes,
    axes,
    layers,
    points: places.map((at, row) => ({ at, ...markerOf(labels[row]) })).filter((_, row) => row % every === 0),
    supportVectors: supportPlaces(features, X, plane, places, every),
    legend: keys.map((label) => ({ name: nameOf(label), ...markerOf(label) })),
  };
}

function choosePlane(
  { model, count, hasFeatureMap, at, weights }: Features,
  X: Matrix,
  notes: string[],
): { plane: Plane; names: Feature[] } {
  if (count <= 2) return { plane: featurePlane(count), names: [at(0), at(count - 1)] };
  const isFlat =
    !hasFeatureMap && model.kernel.type === "linear" && (model.kind !== "classifier" || model.classes.length === 2);
  const plane = principalPlane(X, isFlat ? weights() : undefined);
  notes.push(
    plane.isExact
      ? `A projection of ${count} features, along which the model's lines are exact.`
      : `A projection of ${count} features. The lines are where the model cuts this plane, so rows off it can seem misplaced.`,
  );
  return {
    plane,
    names: (isFlat
      ? ["along w", "first component across w"]
      : ["first principal component", "second principal component"]
    ).map(plainAxis),
  };
}

/** If the data is the training data, the support vectors are among its rows. Otherwise they are drawn where they lie. */
function supportPlaces(
  { model, count, hasFeatureMap }: Features,
  X: Matrix,
  plane: Plane,
  places: readonly Point[],
  every: number,
): Point[] {
  if (hasWeightsOnly(model)) return [];
  const { trainingRows, form, supportIndices } = model.state;
  const own = !hasFeatureMap && form === "kernel" ? plane.project(model.supportVectors) : undefined;
  const isTraining =
    trainingRows === X.rows && (!own || own.every(([across], k) => across === places[supportIndices[k]][0]));
  if (isTraining) return [...supportIndices].filter((row) => row % every === 0).map((row) => places[row]);
  return count > 1 && own ? own.filter((_, k) => k % Math.ceil(own.length / MOST_POINTS) === 0) : [];
}

function extent(values: readonly number[]): { least: number; most: number } {
  return { least: values.reduce((a, b) => Math.min(a, b)), most: values.reduce((a, b) => Math.max(a, b)) };
}

function padded(values: readonly number[]): { least: number; most: number } {
  const { least, most } = extent(values);
  const pad = 0.06 * (most - least) || 1;
  return { least: least - pad, most: most + pad };
}

/** The grid's outermost points lie beyond the frame, so that the edges which close each outline are out of sight. */
function nodeAt({ least, most }: Axis, node: number, nodes: number): number {
  return least + ((node - 1) / (nodes - 3)) * (most - least);
}
