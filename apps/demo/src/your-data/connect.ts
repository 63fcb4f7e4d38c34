import { type Remote, wrap } from "comlink";
import type { Session } from "./worker/session.js";

export type RemoteSession = Remote<Session>;

export interface Connection {
  readonly session: RemoteSession;
  /** Ends the worker, which frees its file and stops whatever it was doing. Calls in progress never answer. */
  close(): void;
}

export function connect(onFailure: (message: string) => void): Connection {
  const worker = new Worker(new URL("./worker/file.worker.ts", import.meta.url), { type: "module" });
  worker.onerror = (): void => onFailure("The worker that holds the file failed. Reload the page.");
  return { session: wrap<Session>(worker), close: () => worker.terminate() };
}
