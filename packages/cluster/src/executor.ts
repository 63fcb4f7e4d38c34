import type { Executor } from "@svm/core";
import { redisFailure } from "./address.js";
import { dispatch } from "./dispatch.js";
import { Ledger } from "./ledger.js";
import { openLink } from "./link.js";
import { checkLinkOptions, DURATION, type LinkOptions } from "./options.js";
import { parcelOf } from "./parcel.js";

/** For `redisExecutor`. */
export interface RedisExecutorOptions extends LinkOptions {
  /** How long Redis keeps each result, and the data after the search. A day unless given. */
  readonly keepSeconds?: number;
}

/**
 * An `executor` for `gridSearch` and `crossValidate` that runs their tasks on the workers of one Redis. Each search
 * opens and closes its own connections, so there is nothing to close.
 */
export function redisExecutor(options: RedisExecutorOptions): Executor {
  const {
    address,
    keepSeconds = 86_400,
    connectSeconds,
    patienceSeconds,
  } = checkLinkOptions("redisExecutor", options, { keepSeconds: DURATION });
  const [patience, keepMs] = [{ connectSeconds, patienceSeconds }, Math.ceil(keepSeconds * 1000)];
  return {
    async run(search): Promise<void> {
      const parcel = parcelOf(search.data);
      const ledger = new Ledger(search, parcel, keepMs);
      const link = await openLink(address, patience, search.signal, (redis) => redis.ping());
      try {
        await dispatch(link, { ledger, parcel, keepMs, name: address.name, ...patience });
      } catch (error) {
        search.signal.throwIfAborted();
        throw redisFailure(address, error);
      } finally {
        link.close();
      }
    },
  };
}
