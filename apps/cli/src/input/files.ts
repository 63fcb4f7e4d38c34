import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { getSystemErrorMap } from "node:util";
import { gunzipSync } from "node:zlib";
import { loadModel, type Model, SvmError } from "@svm/core";
import { type LibsvmData, parseLibsvm } from "@svm/data";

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

/** Reads a file, or standard input for "-". Gzip is known by its first bytes, whatever the name. */
async function readBytes(path: string): Promise<Uint8Array> {
  const bytes = await (path === "-" ? buffer(process.stdin) : readFile(path)).catch((error: unknown) => {
    throw ioError(`read ${nameOf(path)}`, error);
  });
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { chunkSize: 2 ** 20 });
  } catch (error) {
    throw new SvmError(
      "INVALID_FILE",
      `${nameOf(path)}: cannot decompress it (${(error as Error).message}). Is it cut off?`,
    );
  }
}

/** Puts the file's name before any refusal. */
function about<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof SvmError ? new SvmError(error.code, `${nameOf(path)}: ${error.message}`) : error;
  }
}

export async function readData(path: string, zeroBased: boolean | undefined): Promise<LibsvmData> {
  const bytes = await readBytes(path);
  return about(path, () => parseLibsvm(bytes, { zeroBased }));
}

export interface RunFlags {
  readonly zeroBased?: boolean;
  readonly oneBased?: boolean;
  readonly threads?: number;
}

export function indexBase({ zeroBased, oneBased }: RunFlags): boolean | undefined {
  return oneBased ? false : zeroBased;
}

/** The data is read with the index base that the model was trained with, unless a flag says otherwise. */
export async function readModelAndData(
  modelPath: string,
  dataPath: string,
  flags: RunFlags,
): Promise<[Model, LibsvmData]> {
  checkOneStandardInput(modelPath, dataPath);
  const bytes = await readBytes(modelPath);
  const model = about(modelPath, () => loadModel(new TextDecoder().decode(bytes), { threads: flags.threads }));
  return [model, await readData(dataPath, indexBase(flags) ?? model.zeroBased ?? undefined)];
}
