import { inferTask } from "@svm/core";
import { type CsvData, detectFormat, type LibsvmData, parseCsv, parseLibsvm } from "@svm/data";
import type { FileSummary, Target } from "./messages.js";

export type Dataset = CsvData | LibsvmData;

const PREVIEW_ROWS = 5;

export async function readDataset(file: File): Promise<Dataset> {
  const stream = file.name.endsWith(".gz") ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream();
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  return detectFormat(bytes) === "csv" ? parseCsv(bytes) : parseLibsvm(bytes);
}

function summariseTable({ columns, rows, warnings }: CsvData): FileSummary {
  const targets = columns.flatMap((name): Target[] => {
    const values = rows.map((row) => row[name]).filter((value) => value !== null);
    return values.length > 0 ? [{ name, goal: inferTask(values) }] : [];
  });
  if (targets.length < 2) throw new Error("The file needs a target column and at least one more, with values in both.");
  const cells = rows.slice(0, PREVIEW_ROWS).map((row) => columns.map((name) => String(row[name] ?? "")));
  return {
    rows: rows.length,
    features: columns.length - 1,
    targets,
    preview: { columns, cells },
    warnings: warnings.map(({ message }) => message),
  };
}

export function summarise(dataset: Dataset): FileSummary {
  if ("columns" in dataset) return summariseTable(dataset);
  const { X, y } = dataset;
  const cells = Array.from({ length: Math.min(PREVIEW_ROWS, X.rows) }, (_, row) => [
    String(y[row]),
    String(X.indptr[row + 1] - X.indptr[row]),
  ]);
  const preview = { columns: ["label", "stored values"], cells };
  return { rows: X.rows, features: X.cols, targets: [{ name: "label", goal: inferTask(y) }], preview, warnings: [] };
}
