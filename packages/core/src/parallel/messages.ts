import type { MessagePort } from "node:worker_threads";
import type { CrewInvitation } from "@svm/linalg/internal";
import type { Recipe } from "../estimators/recipe.js";
import type { Rows } from "../models/input.js";
import type { Label } from "../multiclass/labels.js";
import type { SearchData, SearchTask } from "../selection/task.js";
import type { TrainingJob } from "../training/job.js";
import type { TrainedMachine } from "../training/machine.js";
import type { FitOptions } from "../training/options.js";
import type { PackedError, PackedModel } from "./packing.js";

/** Requests that get an answer. A task without `data` uses the last that was sent. */
export type Call =
  | { readonly kind: "ping" }
  | {
      readonly kind: "task";
      readonly data: SearchData | undefined;
      readonly task: SearchTask;
      readonly threads: number;
    }
  | {
      readonly kind: "fit";
      readonly recipe: Recipe;
      readonly rows: Rows;
      readonly y: readonly Label[];
      readonly options: Pick<FitOptions, "sampleWeight" | "zeroBased"> & { readonly warmStart?: PackedModel };
      readonly reports: boolean;
    };

export type WorkerReply =
  | { readonly kind: "progress"; readonly progress: unknown }
  | { readonly kind: "result"; readonly result: unknown }
  | { readonly kind: "error"; readonly error: PackedError };

/** A synchronous caller asks a worker to help with the rows of a loop, or to take whole machines of a job. */
export type WorkerRequest =
  | Call
  | { readonly kind: "crew"; readonly invitation: CrewInvitation; readonly seat: number }
  | {
      readonly kind: "machines";
      readonly job: TrainingJob;
      readonly control: Int32Array;
      readonly replies: MessagePort;
    };

/** No machine means that training threw. The caller runs that one again, and so meets the error itself. */
export interface MachineReply {
  readonly index: number;
  readonly machine?: TrainedMachine;
}

/** The words of `control`: the next machine to claim, the replies sent, a count of signs of life, and a stop flag. */
export const NEXT = 0;
export const REPLIES = 1;
export const PULSE = 2;
export const CANCELLED = 3;
