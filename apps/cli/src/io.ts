// What one run of the command has of the outside world.

import { AsyncLocalStorage } from "node:async_hooks";
import { isAbsolute, sep } from "node:path";
import type { Readable, Writable } from "node:stream";
import type { WriteStream } from "node:tty";
import { getSystemErrorMap } from "node:util";
import { SvmError } from "@svm/linalg";

/** A stream that is not the process's own has no file descriptor. */
interface Descriptor {
  readonly fd?: number;
}

type Output = Writable & Descriptor & Partial<Pick<WriteStream, "isTTY" | "columns" | "hasColors">>;

/** Node's `process` is one. */
export interface Io {
  readonly stdin: Readable & Descriptor;
  readonly stdout: Output;
  readonly stderr: Output;
  readonly env: Readonly<Record<string, string | undefined>>;
  cwd(): string;
}

interface Run {
  readonly argv: readonly string[];
  readonly io: Io;
}

/** It follows each run through its awaits, so runs may overlap, and nothing outlives one. */
const runs = new AsyncLocalStorage<Run>();

export function withRun<Result>(run: Run, work: () => Result): Result {
  return runs.run(run, work);
}

export function currentRun(): Run {
  const run = runs.getStore();
  if (!run) throw new Error("There is no input or output outside main.");
  return run;
}

/** A path as the file system needs it. Node's `resolve` would drop a last slash, and take "link/.." for ".". */
export function inWorkingFolder(path: string): string {
  return isAbsolute(path) || path === "" ? path : `${currentRun().io.cwd()}${sep}${path}`;
}

export function ioError(action: string, error: unknown): SvmError {
  const { errno, message } = error as NodeJS.ErrnoException;
  return new SvmError("IO_ERROR", `cannot ${action}: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}.`);
}
