// The parts of @svm/model's model format that decide a prediction. docs/model-format.md describes them.

import type { Contrast, Spelling, TableColumn } from "@svm/features";
import type { Label } from "@svm/metrics";
import type { AnyModel, LibsvmHeader, Threshold } from "@svm/model";
import type { Sigmoid } from "@svm/model/internal";
import type { GraphProto } from "./messages.js";
import { encodeModel } from "./protobuf.js";

export type Kernel = AnyModel["kernel"];

export interface ScalingStep {
  readonly type: "scaling";
  readonly width: number;
  readonly columns: readonly number[];
  readonly centres: readonly number[];
  readonly spreads: readonly number[];
}

export interface TableStep {
  readonly type: "table";
  readonly columns: readonly TableColumn[];
  readonly spelling: Spelling;
  readonly contrasts?: readonly Contrast[];
  readonly byPosition?: true;
}

export type SavedStep =
  | ScalingStep
  | TableStep
  | { readonly type: "unit" | "nystroem" | "fourier"; readonly width: number }
  | { readonly type: "text" };

/** A model without its arrays. */
export interface Outline {
  readonly kind: AnyModel["kind"];
  readonly classes?: readonly Label[];
  readonly threshold?: Threshold;
  readonly positive?: Label;
  readonly byDecision?: boolean;
  readonly floor?: number;
  readonly libsvm?: LibsvmHeader;
  readonly onnx?: { readonly byVotes: boolean; readonly classSigmoids?: readonly Sigmoid[] };
  readonly columns: number;
  readonly zeroBased: boolean | null;
  readonly kernel: Kernel;
  readonly steps: readonly SavedStep[];
  /** Whether the machines are weights of a linear estimator, one against the rest, and not one for each pair. */
  readonly isLinear: boolean;
  readonly vectorCount?: number;
}

/** The keys of the metadata with which a file that `toOnnx` wrote is opened again. */
export const OUTLINE_KEY = "svm.outline";
export const CHECKSUM_KEY = "svm.checksum";

/** What the names of the graph's own values start with. */
export const PREFIX = "svm/";

/** FNV-1a. It shows that the outline still describes the graph, which other tools may have edited. */
export function checksum({ node, initializer }: GraphProto, outline: string): string {
  const bytes = encodeModel({ graph: { node, initializer }, metadataProps: [{ value: outline }] });
  let hash = 0x811c9dc5;
  for (let k = 0; k < bytes.length; k++) hash = Math.imul(hash ^ bytes[k], 0x01000193);
  return (hash >>> 0).toString(16);
}
