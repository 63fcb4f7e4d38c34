// The program that each worker runs. scripts/bundle-worker.mjs turns it into a string.

import { serveCrew } from "@svm/linalg/internal";
import { machineCount } from "../training/job.js";
import { trainMachine } from "../training/machine.js";
import { answer, threadsFor } from "./calls.js";
import { nodeThreads } from "./host.js";
import { CANCELLED, type MachineReply, NEXT, PULSE, REPLIES, type WorkerRequest } from "./messages.js";
import { wakeWorkers } from "./pool.js";

function trainMachines({ job, control, replies }: Extract<WorkerRequest, { kind: "machines" }>): void {
  const onProgress = (): void => {
    Atomics.add(control, PULSE, 1);
    if (Atomics.load(control, CANCELLED)) throw new Error("cancelled");
  };
  for (let index = Atomics.add(control, NEXT, 1); index < machineCount(job); index = Atomics.add(control, NEXT, 1)) {
    let reply: MachineReply;
    try {
      reply = { index, machine: trainMachine(job, index, { onProgress }) };
    } catch {
      reply = { index };
    }
    replies.postMessage(reply);
    Atomics.add(control, REPLIES, 1);
    Atomics.notify(control, REPLIES);
  }
}

const parentPort = nodeThreads()?.parentPort;

function serve(request: WorkerRequest): void {
  if (request.kind === "crew") serveCrew(request.invitation, request.seat);
  else if (request.kind === "machines") trainMachines(request);
  else if (parentPort) answer(request, (reply) => parentPort.postMessage(reply));
  else void wakeWorkers(threadsFor(request)).then(() => answer(request, (reply) => self.postMessage(reply)));
}

if (parentPort) parentPort.on("message", serve);
else self.onmessage = (event: MessageEvent<WorkerRequest>): void => serve(event.data);
