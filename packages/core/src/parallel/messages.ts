import type { MessagePort } from "node:worker_threads";
import type { CrewInvitation } from "@svm/linalg/internal";
import type { TrainingJob } from "../training/job.js";
import type { TrainedMachine } from "../training/machine.js";

/** Help with the rows of a loop, or take whole machines of a job. */
export type WorkerRequest =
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
