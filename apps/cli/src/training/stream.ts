import { existsSync, statSync } from "node:fs";
import { type Model, type Progress, SGDClassifier, type SGDClassifierOptions, SvmError } from "@svm/core";
import { readBatches } from "../input/files.js";
import { inWorkingFolder } from "../io.js";

export interface StreamFlags {
  readonly classes?: number[];
  readonly rows?: number;
}

export interface Trained {
  readonly model: Model;
  readonly rows: number;
  readonly cols: number;
}

const FILE_EPOCHS = 5;
const MAX_CLASSES = 2000;

/** A first pass over the file finds the classes, the number of rows and the index base. */
async function survey(path: string): Promise<Required<StreamFlags> & { zeroBased: boolean }> {
  const labels = new Set<number>();
  let rows = 0;
  let zeroBased = false;
  for await (const { X, y } of readBatches(path, true)) {
    rows += X.rows;
    zeroBased ||= X.indices.includes(0);
    for (const label of y) labels.add(label);
    // The stream refuses this many classes, so collecting more would only fill memory.
    if (labels.size > MAX_CLASSES) break;
  }
  return { classes: [...labels], rows, zeroBased };
}

/** Trains by SGD with one batch of rows in memory at a time. */
export async function trainOnStream(
  path: string,
  options: SGDClassifierOptions,
  flags: StreamFlags & { readonly zeroBased: boolean | undefined },
  onProgress?: (progress: Progress) => void,
): Promise<Trained> {
  const estimator = new SGDClassifier(options);
  const unusable = (["tol", "timeLimit", "maxIterations"] as const).find((name) => name in options);
  if (unusable)
    throw new SvmError("INVALID_OPTION", `${unusable} does not apply to --stream. Set the work with --epochs.`);
  const isTold = flags.classes !== undefined && (flags.rows ?? options.lambda) !== undefined;
  const canReread = path !== "-" && !(existsSync(inWorkingFolder(path)) && statSync(inWorkingFolder(path)).isFIFO());
  const epochs = options.epochs ?? (canReread ? FILE_EPOCHS : 1);
  if (!canReread && (!isTold || epochs > 1)) {
    throw new SvmError(
      "INVALID_OPTION",
      "A pipe can be read only once, so --stream needs --classes, --lambda or --rows, and one epoch.",
    );
  }
  const found = isTold ? undefined : await survey(path);
  const zeroBased = flags.zeroBased ?? found?.zeroBased ?? false;
  const total = flags.rows ?? found?.rows;
  const stream = estimator.stream({ classes: flags.classes ?? found?.classes ?? [], rows: total, zeroBased });
  const started = performance.now();
  let rows = 0;
  let cols = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    for await (const { X, y } of readBatches(path, zeroBased)) {
      cols = Math.max(cols, X.cols);
      rows += X.rows;
      stream.update(X, y);
      const fraction = Math.min(total ? rows / (total * epochs) : epoch / epochs, 1);
      onProgress?.({ fraction, iterations: rows, violation: 0, seconds: (performance.now() - started) / 1000 });
    }
  }
  return { model: stream.model(), rows: rows / epochs, cols };
}
