// The program that each worker runs. scripts/inline-worker.mjs turns it into a string.

import { serveLoops } from "@svm/linalg/internal";
import { nodeParentPort } from "@svm/model/internal";
import { type MachinesRequest, serveMachines } from "../linear/shared-machines.js";
import type { WorkerRequest } from "../runtime/messages.js";
import { wakeWorkers } from "../runtime/workers.js";
import { answer, type Task, threadsFor } from "./calls.js";

const parentPort = nodeParentPort();

function serve(message: WorkerRequest<Task> | MachinesRequest): void {
  if (message.kind === "loops") serveLoops(message.request, message.threadIndex);
  else if (message.kind === "linear-machines") serveMachines(message);
  else if (parentPort) answer(message, (reply) => parentPort.postMessage(reply));
  else void wakeWorkers(threadsFor(message)).then(() => answer(message, (reply) => self.postMessage(reply)));
}

if (parentPort) parentPort.on("message", serve);
else self.onmessage = (event: MessageEvent<WorkerRequest<Task>>): void => serve(event.data);
