import type * as Fs from "node:fs";
import type * as Os from "node:os";
import type * as WorkerThreads from "node:worker_threads";
import { askNode } from "@svm/linalg/internal";

export function nodeThreads(): typeof WorkerThreads | undefined {
  return askNode("node:worker_threads", (threads: typeof WorkerThreads) => threads);
}

/** Typed by hand, so that a project without Node's types can check our declarations. */
interface ParentPort {
  on<Message>(event: "message", listener: (message: Message) => void): void;
  postMessage(message: unknown): void;
}

/** In one of Node's workers, the port to the thread that started it. */
export function nodeParentPort(): ParentPort | undefined {
  return nodeThreads()?.parentPort ?? undefined;
}

let cores: number | undefined;

/** The cores that this process may run on, or fewer under a container's CPU quota. */
export function availableThreads(): number {
  cores ??= askNode("node:os", (os: typeof Os) =>
    Math.max(Math.min(os.availableParallelism(), Math.ceil(cpuQuota(readText))), 1),
  );
  return cores ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}

function readText(path: string): string {
  return askNode("node:fs", (fs: typeof Fs) => fs.readFileSync(path, "utf8")) ?? "";
}

/** Linux's least quota on this process's control group and its parents, in cores. Node 20 leaves it out of its count. */
export function cpuQuota(read: (path: string) => string): number {
  const groups = read("/proc/self/cgroup");
  const version1 = /^\d+:(?:[^:]*,)?cpu(?:,[^:]*)?:(.*)$/m.exec(groups);
  const names = ((version1 ?? /^0::(.*)$/m.exec(groups))?.[1] ?? "").split("/").filter(Boolean);
  let least = Infinity;
  for (let depth = 0; groups !== "" && depth <= names.length; depth++) {
    const folder = ["/sys/fs/cgroup", ...(version1 ? ["cpu"] : []), ...names.slice(0, depth)].join("/");
    const [quota, period] = version1
      ? [read(`${folder}/cpu.cfs_quota_us`), read(`${folder}/cpu.cfs_period_us`)]
      : read(`${folder}/cpu.max`).split(" ");
    // No limit is written "max" or −1.
    if (Number(quota) > 0) least = Math.min(least, Number(quota) / Number(period));
  }
  return least;
}

/** Sharing a synchronous call needs shared memory and leave to wait, which a browser's main thread lacks. */
export function canShareWork(): boolean {
  try {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 1, 0);
    return true;
  } catch {
    return false;
  }
}
