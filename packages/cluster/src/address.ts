import { isIP } from "node:net";
import { SvmError } from "@svm/linalg";
import type { RedisOptions } from "ioredis";

/** A Redis URL, taken apart. */
export interface Address {
  /** The host and port, which is all that a message may show. */
  readonly name: string;
  readonly options: RedisOptions;
}

/** The refusal quotes nothing, since any part of a malformed URL may be the password. */
export function parseAddress(url: unknown): Address {
  const address = typeof url === "string" ? addressOf(url) : undefined;
  if (address) return address;
  throw new SvmError(
    "INVALID_OPTION",
    "The Redis URL must look like redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss://… for TLS. " +
      "Percent-encode any / ? # % in the password.",
  );
}

function addressOf(url: string): Address | undefined {
  try {
    const { protocol, hostname, port, username, password, pathname, search, hash } = new URL(url);
    // An unescaped / ? or # in a password moves its start into the host or port, and its end into these.
    if (!/^rediss?:$/.test(protocol) || !hostname || !/^(\/\d*)?$/.test(pathname) || search || hash) return undefined;
    const host = hostname.replace(/^\[|\]$/g, "");
    const options: RedisOptions = {
      host,
      port: Number(port || 6379),
      db: Number(pathname.slice(1)),
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || undefined,
      tls: protocol === "rediss:" ? { servername: isIP(host) ? undefined : host } : undefined,
    };
    return { name: `${hostname}:${options.port}`, options };
  } catch {
    return undefined;
  }
}

/** A client's error as ours. It has no `cause`, since the original holds the command that failed, and that may be AUTH. */
export function redisFailure({ name, options: { password } }: Address, error: unknown): SvmError {
  if (error instanceof SvmError) return error;
  const { message, code } = error as NodeJS.ErrnoException;
  const reason = message || code || String(error);
  if (/^(WRONGPASS|NOAUTH)|invalid password/.test(reason))
    return new SvmError("REDIS_FAILED", `Redis at ${name} refused the login. Check the user and password in the URL.`);
  // A server that does not know AUTH repeats its arguments, perhaps cut short.
  const said = reason.replace(/,? with args beginning with.*| script: \w+, on @.*/s, "");
  const shown = (password ? said.replaceAll(password, "***") : said).replace(/\.$/, "");
  const remedy = REMEDIES.find(([pattern]) => pattern.test(reason))?.[1] ?? "Check the URL and the server.";
  return new SvmError("REDIS_FAILED", `Cannot use Redis at ${name}: ${shown}. ${remedy}`);
}

const REMEDIES: readonly [RegExp, string][] = [
  [/READONLY/, "Use the URL of the primary server."],
  [/\bOOM\b/, "Give Redis more memory."],
  [/NOPERM|ACL|user executing the script/, "Give the Redis user the ACL rules ~svm:* +@all -@admin."],
];

/** Whether Redis answered a command with an error. */
export const isReplyError = (error: unknown): error is Error => error instanceof Error && error.name === "ReplyError";

/** Whether Redis would refuse the command again later, as opposed to being full, restarting or failing over. */
export const isPermanent = (error: unknown): boolean =>
  isReplyError(error) &&
  !/\b(READONLY|OOM|LOADING|BUSY|MISCONF|NOREPLICAS|MASTERDOWN|UNBLOCKED|NOSCRIPT|max number)\b/.test(error.message);
