// The one way to @svm/cluster, which is optional and so is loaded only when asked for.

import { SvmError } from "@svm/core";
import manifest from "../../package.json" with { type: "json" };

/** The package, or a refusal that says how to install it. */
export async function loadCluster(): Promise<typeof import("@svm/cluster")> {
  try {
    return await import("@svm/cluster");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "ERR_MODULE_NOT_FOUND" || !message.includes("'@svm/cluster'")) throw error;
    throw new SvmError(
      "NOT_AVAILABLE",
      `Working through Redis needs one more package. Run npm install @svm/cluster@${manifest.version}, with -g if svm is global.`,
    );
  }
}

/** The value of --redis, or without one the environment's. */
export function redisUrl(flag: string | true | undefined): string {
  const url = typeof flag === "string" ? flag : process.env.SVM_REDIS_URL;
  if (url) return url;
  throw new SvmError("INVALID_OPTION", "Name the Redis server with --redis redis://HOST:PORT, or in SVM_REDIS_URL.");
}

/** A URL typed in the wrong place gets quoted as an unknown option or a missing file, where it may be cut short. */
export function withoutPasswords(message: string): string {
  return process.argv
    .flatMap((argument) => /rediss?:\/*(.*:.+)@/is.exec(argument)?.[1] ?? [])
    .reduce((text, login) => text.replaceAll(login, "***"), message)
    .replace(/("rediss?:\/\/)[^"@]*…/gi, "$1…");
}
