import type { MessagePort } from "node:worker_threads";
import type { ThreadPool } from "@svm/linalg/internal";
import { machineCount, now, type TrainingJob } from "../training/job.js";
import { type TrainedMachine, trainMachine, untrainedMachine } from "../training/machine.js";
import type { JobListener } from "../training/progress.js";
import type { KernelShelf } from "../training/shelf.js";
import { nodeThreads } from "./host.js";
import { CANCELLED, type MachineReply, NEXT, PULSE, REPLIES } from "./messages.js";
import { hireWorkers } from "./pool.js";

/** Workers that show no sign of life for this long are taken for dead, and their machines are trained here. */
const PATIENCE_MS = 30_000;

/** Whole machines go to threads when there are enough to go round. Only Node can read a reply during a synchronous call. */
export function sharesMachines(machines: number, pool: ThreadPool | undefined): pool is ThreadPool {
  return pool !== undefined && machines >= 2 * pool.threads && nodeThreads() !== undefined;
}

export function trainMachines(
  job: TrainingJob,
  pool: ThreadPool | undefined,
  listener: JobListener,
  shelf?: KernelShelf,
): TrainedMachine[] {
  const count = machineCount(job);
  const machines = new Array<TrainedMachine>(count);
  const record = (index: number, machine: TrainedMachine): void => {
    machines[index] = machine;
    listener.onMachine(machine);
  };
  if (sharesMachines(count, pool)) trainTogether({ ...job, sharers: pool.threads }, record, listener);
  for (let index = 0; index < count && (index === 0 || now() < job.deadline); index++) {
    if (!machines[index]) record(index, trainMachine(job, index, { pool, shelf, onProgress: listener.onRound }));
  }
  const untrained = untrainedMachine(job);
  listener.onEnd();
  return Array.from(machines, (machine) => machine ?? untrained);
}

/** This thread and the workers claim machines from one counter. Any that a worker fails at are left unrecorded. */
function trainTogether(
  job: TrainingJob,
  record: (index: number, machine: TrainedMachine) => void,
  listener: JobListener,
): void {
  const node = nodeThreads();
  if (!node) return;
  const count = machineCount(job);
  const control = new Int32Array(new SharedArrayBuffer(16));
  const ports = hireWorkers(job.sharers - 1).map((worker): MessagePort => {
    const { port1, port2: replies } = new node.MessageChannel();
    worker.send({ kind: "machines", job, control, replies }, [replies]);
    return port1;
  });
  let own = 0;
  let received = 0;
  const collect = (): void => {
    for (const port of ports) {
      for (let reply = node.receiveMessageOnPort(port); reply; reply = node.receiveMessageOnPort(port), received++) {
        const { index, machine }: MachineReply = reply.message;
        if (machine) record(index, machine);
      }
    }
  };
  try {
    for (; now() < job.deadline; own++) {
      const index = Atomics.add(control, NEXT, 1);
      if (index >= count) break;
      record(index, trainMachine(job, index, { onProgress: listener.onRound }));
      collect();
    }
    for (const claimed = Math.min(Atomics.exchange(control, NEXT, count), count); own + received < claimed; collect()) {
      const pulse = Atomics.load(control, PULSE);
      const isSilent = Atomics.wait(control, REPLIES, received, PATIENCE_MS) === "timed-out";
      if (isSilent && Atomics.load(control, PULSE) === pulse) return;
    }
  } finally {
    Atomics.store(control, NEXT, count);
    Atomics.store(control, CANCELLED, 1);
    for (const port of ports) port.close();
  }
}
