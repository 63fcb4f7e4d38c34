export { redisExecutor } from "./executor.js";
export type { RedisExecutorOptions, WorkerOptions } from "./options.js";
export { runWorker } from "./worker.js";
