// @svm/cluster is optional, so it is imported only here, and only when a command needs it.

import { SvmError } from "@svm/core";
import manifest from "../../package.json" with { type: "json" };
import { currentRun } from "../io.js";

/** Imports the package, or throws an error that says how to install it. */
export async function loadCluster(): Promise<typeof import("@svm/cluster")> {
  try {
    return await import("@svm/cluster");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "ERR_MODULE_NOT_FOUND" || !message.includes("'@svm/cluster'")) throw error;
    throw new SvmError(
      "NOT_AVAILABLE",
      `Redis needs the package @svm/cluster, version ${manifest.version}. Give npm install its tarball from npm run pack, with -g if svm is global.`,
    );
  }
}

/** The value of --redis, or else of SVM_REDIS_URL. */
export function redisUrl(flag: string | true | undefined): string {
  const url = typeof flag === "string" ? flag : currentRun().io.env.SVM_REDIS_URL;
  if (url) return url;
  throw new SvmError("INVALID_OPTION", "Name the Redis server with --redis redis://HOST:PORT, or in SVM_REDIS_URL.");
}
