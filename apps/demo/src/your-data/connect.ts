import { type Remote, wrap } from "comlink";
import type { Session } from "./worker/session.js";

export type RemoteSession = Remote<Session>;

export interface Connection {
  readonly session: RemoteSession;
  /** Ends the worker, which frees its file and stops whatever it was doing. Calls in progress never answer. */
  close(): void;
}

/** A worker that fails is ended, so `onFailure` is the last that is heard of it. */
export function connect(onFailure: (message: string) => void): Connection {
  const worker = new Worker(new URL("./worker/file.worker.ts", import.meta.url), { type: "module" });
  const fail = (cause: string): void => {
    worker.terminate();
    onFailure(`The part of this page that works on the file ${cause}`);
  };
  worker.onerror = ({ message }): void =>
    fail(message ? `has failed (${message}).` : "could not be loaded. Check the connection.");
  worker.onmessageerror = (): void => fail("gave an answer that could not be read.");
  return { session: wrap<Session>(worker), close: () => worker.terminate() };
}
