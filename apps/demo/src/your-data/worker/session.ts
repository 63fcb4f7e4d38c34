// One file and its latest model. Fits run on further workers, so that this one can still be told to cancel.

import {
  type AnyModel,
  importanceMetric,
  loadModel,
  permutationImportance,
  SvmError,
  type TrainingProgress,
  toBytes,
} from "@svm/core";
import type {
  Explanation,
  FilePredictions,
  FileSummary,
  HeldOut,
  Importances,
  TextPrediction,
  TrainingResult,
} from "../messages.js";
import { DEFAULT_MODEL_SETTINGS, type FileSettings, type ModelSettings } from "../settings.js";
import { explainNewRow, explainText } from "./explain.js";
import { type NewRows, readNewRows } from "./new-rows.js";
import type { OnnxFile } from "./onnx-file.js";
import { predictRows } from "./predict-rows.js";
import { bytesOf, type Dataset, readDataset, summarise, textOptionsOf } from "./read-file.js";
import { withControls } from "./remedies.js";
import { heldOutOf, modelAt, type Trained, train } from "./train.js";

/** Enough to rank the columns, and quick enough to wait for. */
const IMPORTANCE_ROWS = 2000;

/** An error's class does not reach the page, so its message must already name the page's controls. */
async function namingControls<Result>(
  settings: ModelSettings | undefined,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof SvmError ? new Error(withControls(error, settings)) : error;
  }
}

/** Each `threshold` is a score of the result's curve, or `undefined` for the model as it was trained. */
export class Session {
  #bytes: Promise<Uint8Array> | undefined;
  #dataset!: Promise<Dataset>;
  #settings!: FileSettings;
  #trained!: Trained;
  #predicted!: { readonly model: AnyModel; readonly rows: NewRows };
  #controller = new AbortController();

  read(file: File, settings: FileSettings): Promise<FileSummary> {
    this.cancel();
    this.#bytes ??= bytesOf(file);
    const dataset = this.#bytes.then((bytes) => readDataset(bytes, settings));
    this.#dataset = dataset;
    this.#settings = settings;
    return namingControls(DEFAULT_MODEL_SETTINGS, async () => summarise(await dataset));
  }

  /** Gives `undefined` if it is cancelled, and then keeps the last model. */
  train(
    settings: ModelSettings,
    tunes: boolean,
    onProgress: (progress: TrainingProgress) => void,
  ): Promise<TrainingResult | undefined> {
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    return namingControls(settings, async () => {
      try {
        const trained = await train(await this.#dataset, settings, tunes, {
          signal,
          onProgress: (progress) => onProgress(progress),
        });
        signal.throwIfAborted();
        this.#trained = trained;
        return trained.result;
      } catch (error) {
        if (signal.aborted) return undefined;
        throw error;
      }
    });
  }

  cancel(): void {
    this.#controller.abort();
  }

  save(threshold: number | undefined, format: "json" | "safetensors"): Promise<Blob> {
    return namingControls(undefined, () => {
      const model = modelAt(this.#trained, threshold);
      return format === "json"
        ? new Blob([JSON.stringify(model)], { type: "application/json" })
        : new Blob([toBytes(model)], { type: "application/octet-stream" });
    });
  }

  async saveOnnx(threshold: number | undefined): Promise<OnnxFile> {
    const model = modelAt(this.#trained, threshold);
    const { onnxFile } = await import("./onnx-file.js").catch(() => {
      throw new Error(
        "The ONNX writer could not be loaded. Check the connection, or download the model in another format.",
      );
    });
    return namingControls(DEFAULT_MODEL_SETTINGS, () => onnxFile(model));
  }

  explainText(column: string, text: string, threshold: number | undefined): Promise<TextPrediction> {
    return namingControls(undefined, () => explainText(modelAt(this.#trained, threshold), column, text));
  }

  predictFile(file: File, id: string | undefined, threshold: number | undefined): Promise<FilePredictions> {
    const model = modelAt(this.#trained, threshold);
    return namingControls(undefined, async () => {
      const rows = await readNewRows(model, await bytesOf(file), textOptionsOf(this.#settings));
      this.#predicted = { model, rows };
      return predictRows(model, rows, id);
    });
  }

  /** Of the file that was predicted last. */
  explainRow(row: number): Promise<Explanation> {
    return namingControls(undefined, () => explainNewRow(this.#predicted.model, this.#predicted.rows, row));
  }

  heldOut(): HeldOut {
    return heldOutOf(this.#trained);
  }

  /** It holds up its thread, so the page calls it on a worker of its own, which it can end. */
  importances({ model: saved, X, y, positive }: HeldOut, onProgress: (fraction: number) => void): Promise<Importances> {
    return namingControls(undefined, () => {
      const model = loadModel(saved, { threads: 1 });
      const options = { positive, maxRows: IMPORTANCE_ROWS };
      const found = permutationImportance(model, X, y, {
        ...options,
        onProgress: ({ fraction }) => onProgress(fraction),
      });
      const nameOf = (column: string | number): string =>
        typeof column === "string" ? column : `feature ${column + (model.zeroBased ? 0 : 1)}`;
      return {
        metric: importanceMetric(model, y),
        columns: found.map((entry) => ({ ...entry, column: nameOf(entry.column) })),
      };
    });
  }
}
