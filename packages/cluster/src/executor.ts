import type { Executor } from "@svm/core";
import { type Connection, connect } from "./connection.js";
import { serializeData } from "./data-transfer.js";
import { dispatch } from "./dispatch.js";
import { checkExecutorOptions, type RedisExecutorOptions } from "./options.js";
import { PendingJobs } from "./pending-jobs.js";
import { redisFailure } from "./redis-errors.js";

/**
 * An `executor` for `gridSearch` and `crossValidate` that runs their tasks on the workers of one Redis server. Each
 * search opens and closes its own connections, so the executor needs no closing.
 */
export function redisExecutor(options: RedisExecutorOptions): Executor {
  const checked = checkExecutorOptions(options);
  return {
    async run(search): Promise<void> {
      const data = serializeData(search.data);
      const pending = new PendingJobs(search, data, Math.ceil(checked.keepSeconds * 1000));
      let connection: Connection | undefined;
      try {
        connection = await connect({ ...checked, signal: search.signal }, (redis) => redis.ping());
        await dispatch(connection, pending, data, checked);
      } catch (error) {
        search.signal.throwIfAborted();
        throw redisFailure(checked.address, error);
      } finally {
        connection?.close();
      }
    },
  };
}
