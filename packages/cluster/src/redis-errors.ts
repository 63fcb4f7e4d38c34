import { SvmError } from "@svm/linalg";
import type { Address } from "./address.js";

/** Converts an ioredis error. It is not kept as `cause`, since it holds the failed command, which may be AUTH. */
export function redisFailure({ name, options: { password } }: Address, error: unknown): SvmError {
  if (error instanceof SvmError) return error;
  const { message, code } = error as NodeJS.ErrnoException;
  const reason = message || code || String(error);
  if (/^(WRONGPASS|NOAUTH)|invalid password/.test(reason))
    return new SvmError("REDIS_FAILED", `Redis at ${name} refused the login. Check the user and password in the URL.`);
  // Redis appends an unknown command's arguments, which may be part of the password, or a failed script's hash.
  const trimmed = reason.replace(/,? with args beginning with.*| script: \w+, on @.*/s, "");
  const shown = (password ? trimmed.replaceAll(password, "***") : trimmed).replace(/\.$/, "");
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
