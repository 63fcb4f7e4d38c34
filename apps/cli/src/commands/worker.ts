import { Command } from "commander";
import { toNumber } from "../input/flags.js";
import { Interrupted, untilInterrupted } from "../interrupt.js";
import { printMessage } from "../terminal/print.js";
import { loadCluster, redisUrl } from "../training/cluster.js";

interface WorkerFlags {
  readonly redis?: string | true;
  readonly threads?: number;
  readonly cacheMb?: number;
  readonly lockSeconds?: number;
  readonly patienceSeconds?: number;
}

export function workerCommand(): Command {
  return new Command("worker")
    .description("run the tasks of svm tune --redis on this machine, until stopped")
    .option("--redis [url]", "redis://[USER:PASSWORD@]HOST[:PORT], or rediss:// for TLS (default: $SVM_REDIS_URL)")
    .option("--threads <n>", "tasks at a time (default: the cores available)", toNumber)
    .option("--cache-mb <n>", "memory for caching the data of recent searches (default: 1024)", toNumber)
    .option(
      "--lock-seconds <n>",
      "if this worker dies, how long before another may run its tasks (default: 30)",
      toNumber,
    )
    .option("--patience-seconds <n>", "give up when Redis has been unusable this long (default: 60)", toNumber)
    .addHelpText(
      "after",
      "\nExample:\n  svm worker --redis redis://queue.example:6379                  on each machine\n" +
        "  svm tune train.svm --redis redis://queue.example:6379          anywhere",
    )
    .action(serve);
}

/** A signal is the normal way to stop a worker, so it then exits with 0. */
async function serve({ redis, ...options }: WorkerFlags): Promise<void> {
  const url = redisUrl(redis);
  try {
    await untilInterrupted(async (signal) => {
      const { runWorker } = await loadCluster();
      await runWorker({ ...options, url, signal, onNotice: printMessage });
    });
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
  }
}
