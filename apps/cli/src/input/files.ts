import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { getSystemErrorMap } from "node:util";
import { createGunzip, gunzipSync } from "node:zlib";
import { fromLibsvmModel, loadModel, type Model, SvmError } from "@svm/core";
import { type LibsvmData, parseLibsvm, parseLibsvmStream } from "@svm/data";
import { kernelColumns } from "./serial-numbers.js";

function nameOf(path: string): string {
  return path === "-" ? "standard input" : path;
}

export function ioError(action: string, error: unknown): SvmError {
  const { errno, message } = error as NodeJS.ErrnoException;
  return new SvmError("IO_ERROR", `cannot ${action}: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}.`);
}

export function checkOneStandardInput(...paths: (string | undefined)[]): void {
  if (paths.filter((path) => path === "-").length > 1) {
    throw new SvmError("INVALID_OPTION", 'Standard input can be read only once. Give a file in place of one "-".');
  }
}

function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** Reads a file, or standard input for "-". Gzip is known by its first bytes, whatever the name. */
export async function readBytes(path: string): Promise<Uint8Array> {
  try {
    const bytes = await (path === "-" ? buffer(process.stdin) : readFile(path));
    return isGzip(bytes) ? gunzipSync(bytes, { chunkSize: 2 ** 20 }) : bytes;
  } catch (error) {
    throw readError(path, error);
  }
}

/** Puts the file's name on whatever went wrong in reading it. */
function readError(path: string, error: unknown): unknown {
  if (error instanceof SvmError) return new SvmError(error.code, `${nameOf(path)}: ${error.message}`);
  const { code, message } = error as NodeJS.ErrnoException;
  if (!code?.startsWith("Z_")) return code ? ioError(`read ${nameOf(path)}`, error) : error;
  return new SvmError("INVALID_FILE", `${nameOf(path)}: cannot decompress it (${message}). Is it cut off?`);
}

/** Puts the file's name on a refusal from `work`. */
export function about<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw readError(path, error);
  }
}

export async function readText(path: string): Promise<string> {
  return new TextDecoder().decode(await readBytes(path));
}

/** LIBSVM's models start with a header line, and so do LIBLINEAR's, which its reader refuses by name. */
export function isLibsvmModel(text: string): boolean {
  return /^\s*(svm_type|kernel_type|solver_type)\s/.test(text);
}

/** Reads our JSON or a LIBSVM model file. `zeroBased` is for the latter, which need not show its index base. */
export async function readModel(path: string, threads: number | undefined, zeroBased?: boolean): Promise<Model> {
  const text = await readText(path);
  return about(path, () =>
    isLibsvmModel(text) ? fromLibsvmModel(text, { threads, zeroBased }) : loadModel(text, { threads }),
  );
}

/** `readData` a batch at a time. */
export async function* readBatches(path: string, zeroBased: boolean): AsyncGenerator<LibsvmData> {
  const source = path === "-" ? process.stdin : createReadStream(path, { highWaterMark: 2 ** 18 });
  try {
    const chunks: AsyncIterableIterator<Uint8Array> = source[Symbol.asyncIterator]();
    const first = await chunks.next();
    const all = (async function* (): AsyncGenerator<Uint8Array> {
      if (!first.done) yield first.value;
      yield* chunks;
    })();
    const isPacked = !first.done && isGzip(first.value);
    yield* parseLibsvmStream(isPacked ? pipeline(all, createGunzip({ chunkSize: 2 ** 18 }), () => {}) : all, {
      zeroBased,
    });
  } catch (error) {
    throw readError(path, error);
  } finally {
    source.destroy();
  }
}

export async function readData(path: string, zeroBased: boolean | undefined): Promise<LibsvmData> {
  const bytes = await readBytes(path);
  return about(path, () => parseLibsvm(bytes, { zeroBased }));
}

/** A precomputed kernel from a LIBSVM file takes that format's rows, in which index 0 is a serial number. */
export async function readLibsvmFor(model: Model, path: string): Promise<LibsvmData> {
  if (!model.libsvm || model.kernel.type !== "precomputed") return readData(path, model.zeroBased ?? undefined);
  const { X, y } = await readData(path, true);
  return { X: about(path, () => kernelColumns(X, model.supportIndices)), y, zeroBased: false };
}
