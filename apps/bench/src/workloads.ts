import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { CsrMatrix, certify, type DenseMatrix, MinMaxScaler } from "@svm/core";
import { parseLibsvm } from "@svm/data";
import references from "../../../test-support/fixtures/workloads.json" with { type: "json" };
import { type Labelled, writePart } from "./arrays.js";
import { denseAsCsr, generate, generateClusters, generateEmbeddings, generateTall, type Shape } from "./generate.js";
import { estimatorOf } from "./runners/measure.js";
import { qualityOf } from "./statistics.js";
import type { Problem } from "./trial.js";

/** What a run must reproduce. */
export interface Reference {
  readonly objective: number;
  readonly quality: number;
}

export interface Workload extends Pick<Problem, "estimator" | "options"> {
  readonly name: string;
  /** Each group has its own geometric mean. */
  readonly group: "large" | "everyday" | "many classes";
  load(): readonly [train: Labelled, test: Labelled];
  /** Where none is published, one is computed. */
  readonly reference?: Reference;
}

export interface Prepared extends Problem {
  readonly density: number;
}

const SHAPES: Readonly<Record<string, Shape>> = {
  sparse: { rows: 12_000, cols: 200, stored: 12, classes: 2 },
  classes: { rows: 6000, cols: 16, stored: 16, classes: 20 },
  dense: { rows: 3000, cols: 400, stored: 400, classes: 5 },
  regression: { rows: 8000, cols: 8, stored: 8, classes: 0 },
  wide: { rows: 3000, cols: 30_000, stored: 100, classes: 2 },
};

const EVERYDAY_SHAPES: Readonly<Record<string, Shape>> = {
  "small-table": { rows: 3000, cols: 12, stored: 12, classes: 2 },
  "small-sparse": { rows: 5000, cols: 100, stored: 10, classes: 2 },
  "small-classes": { rows: 1500, cols: 50, stored: 50, classes: 8 },
  "small-regression": { rows: 2500, cols: 6, stored: 6, classes: 0 },
};

export function generated(name: string, shape: Shape, group: Workload["group"] = "large"): Workload {
  const load = (): [Labelled, Labelled] => [
    generate(shape, 2),
    generate({ ...shape, rows: Math.min(shape.rows, 2000) }, 3),
  ];
  return { name, group, estimator: shape.classes === 0 ? "SVR" : "SVC", options: { C: 2, gamma: 0.5 }, load };
}

/** The public data sets in `folder`, or generated ones of like shapes. `scale` shrinks those. */
export function workloadsIn(folder: string | undefined, scale: number): Workload[] {
  if (folder === undefined) {
    const all = (shapes: typeof SHAPES, group: Workload["group"]): Workload[] =>
      Object.entries(shapes).map(([name, shape]) =>
        generated(name, { ...shape, rows: Math.ceil(scale * shape.rows) }, group),
      );
    return [...all(SHAPES, "large"), ...all(EVERYDAY_SHAPES, "everyday")];
  }
  const read = (file: string): Labelled => parseLibsvm(gunzipSync(readFileSync(join(folder, file))));
  return [...references.kernel, ...references.everyday].map(
    ({ name, estimator, options, dualObjective, testAccuracy, testMse }, k) => ({
      name,
      group: k < references.kernel.length ? "large" : "everyday",
      estimator: estimator as Problem["estimator"],
      options: options as Problem["options"],
      load: () => [read(`${name}.train.gz`), read(`${name}.test.gz`)],
      reference: { objective: dualObjective, quality: testAccuracy ?? testMse },
    }),
  );
}

/** Ten training rows for each class. */
export function manyClasses(classes: number): Workload {
  const load = (): [Labelled, Labelled] => [
    generateClusters(10 * classes, classes, 2),
    generateClusters(500, classes, 3),
  ];
  return { name: `${classes} classes`, group: "many classes", estimator: "SVC", options: { C: 2, gamma: 0.5 }, load };
}

export function tallRows(rows: number): Workload {
  const load = (): [Labelled, Labelled] => [generateTall(rows, 32, 2), generateTall(rows, 32, 3)];
  return { name: "tall", group: "large", estimator: "LinearSVC", options: {}, load };
}

/** 768 columns and 20 classes, with a test row for every five training rows. */
export function embeddings(rows: number): Workload {
  const load = (): [Labelled, Labelled] => [
    generateEmbeddings(rows, 768, 20, 2),
    generateEmbeddings(Math.ceil(rows / 5), 768, 20, 3),
  ];
  return { name: "wide", group: "large", estimator: "SVC", options: { gamma: 1 }, load };
}

/** svmguide1 scaled to [−1, 1], or generated rows of its shape. */
export function searchWorkload(folder: string | undefined, scale: number): Workload {
  const workload = generated("generated rows", { rows: Math.ceil(3089 * scale), cols: 4, stored: 4, classes: 2 });
  if (folder === undefined) return workload;
  const load = (): [Labelled, Labelled] => {
    const { X, y } = parseLibsvm(gunzipSync(readFileSync(join(folder, "svmguide1.train.gz"))));
    const dense = X.toDense();
    const { data } = new MinMaxScaler({ range: [-1, 1] }).fit(dense).transform(dense) as DenseMatrix;
    const scaled = { X: denseAsCsr(X.rows, X.cols, data), y };
    return [scaled, scaled];
  };
  return { ...workload, name: "svmguide1", load };
}

/** All of Fashion-MNIST, from its IDX files. */
export function wholeFashion(folder: string): Workload {
  const read = (part: string): Labelled => {
    const bytesOf = (kind: string): Uint8Array => gunzipSync(readFileSync(join(folder, `${part}-${kind}-ubyte.gz`)));
    const [pixels, y] = [bytesOf("images-idx3").subarray(16), bytesOf("labels-idx1").subarray(8)];
    const cols = pixels.length / y.length;
    const values = Float64Array.from(pixels.filter(Boolean));
    const [indptr, indices] = [new Int32Array(y.length + 1), new Int32Array(values.length)];
    for (let at = 0, stored = 0; at < pixels.length; at++) {
      if (pixels[at] !== 0) indices[stored++] = at % cols;
      indptr[Math.floor(at / cols) + 1] = stored;
    }
    return { X: new CsrMatrix(y.length, cols, indptr, indices, values), y };
  };
  return {
    name: "fashion-60k",
    group: "large",
    estimator: "SVC",
    options: { C: 10, gamma: 2e-7 },
    load: () => [read("train"), read("t10k")],
  };
}

export function prepare({ estimator, options, load }: Workload, scratch: string): Prepared {
  const [train, test] = load();
  const folder = mkdtempSync(join(scratch, "workload-"));
  writePart(folder, "train", train);
  writePart(folder, "test", test);
  const cols = Math.max(train.X.cols, test.X.cols);
  return { folder, cols, estimator, options, density: train.X.values.length / (train.X.rows * cols) };
}

/** A tighter fit in float64, vouched for by its certificate. */
export function computeReference(workload: Workload): Reference {
  const [train, test] = workload.load();
  const options = { ...workload.options, tol: 1e-5, precision: "f64" };
  const model = estimatorOf({ ...workload, options }).fit(train.X, train.y);
  const { dualObjective, kktViolation } = certify(model, train.X, train.y);
  if (!(kktViolation <= 1e-5)) throw new Error(`The reference fit of ${workload.name} is not optimal.`);
  return { objective: dualObjective, quality: qualityOf(workload.estimator, model.predict(test.X), test.y) };
}
