export { type RedisExecutorOptions, redisExecutor } from "./executor.js";
export { runWorker, type WorkerOptions } from "./worker.js";
