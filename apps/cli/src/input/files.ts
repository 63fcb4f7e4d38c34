import { constants } from "node:buffer";
import {
  type AnyModel,
  CsrMatrix,
  type FromLibsvmOptions,
  fromLibsvmModel,
  type LoadOptions,
  loadModel,
  type Model,
  SvmError,
} from "@svm/core";
import { decodeText, type LibsvmData, parseLibsvm, parseLibsvmStream } from "@svm/data";
import { ioError } from "../io.js";
import { printWarnings } from "../terminal/print.js";
import { readChunks, readWhole, type SizeLimit } from "./bytes.js";
import { kernelColumns } from "./serial-numbers.js";

const TEXT_LIMIT: SizeLimit = {
  stored: constants.MAX_STRING_LENGTH,
  decompressed: constants.MAX_STRING_LENGTH,
  remedy: "If this is a model, train it on fewer rows, or use a linear --type.",
};

function nameOf(path: string): string {
  return path === "-" ? "standard input" : path;
}

export function checkOneStandardInput(...paths: (string | undefined)[]): void {
  if (paths.filter((path) => path === "-").length > 1) {
    throw new SvmError("INVALID_OPTION", 'Standard input can be read only once. Give a file in place of one "-".');
  }
}

/** Reads a file, or standard input for "-". */
export function readBytes(path: string, limit?: SizeLimit): Promise<Uint8Array> {
  return readWhole(path, limit).catch((error) => Promise.reject(readError(path, error)));
}

/** Puts the file's name on whatever went wrong in reading it. */
export function readError(path: string, error: unknown): unknown {
  if (error instanceof SvmError) return new SvmError(error.code, `${nameOf(path)}: ${error.finding}`, error);
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === "ERR_STRING_TOO_LONG" || /allocation failed/.test(message))
    return new SvmError("TOO_LARGE", `${nameOf(path)}: it is over the limit of this process's memory (${message}).`);
  if (!code?.startsWith("Z_")) return code ? ioError(`read ${nameOf(path)}`, error) : error;
  return new SvmError("INVALID_FILE", `${nameOf(path)}: cannot decompress it (${message}). Is it cut off?`);
}

/** Puts the file's name on an error from `work`. */
export function withFileName<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw readError(path, error);
  }
}

export async function readText(path: string): Promise<string> {
  const bytes = await readBytes(path, TEXT_LIMIT);
  return withFileName(path, () => decodeText(bytes));
}

/** LIBSVM's models start with a header line, and so do LIBLINEAR's, which its reader refuses by name. */
function isLibsvmModel(text: string): boolean {
  return /^\s*(svm_type|kernel_type|solver_type)\s/.test(text);
}

/** safetensors starts with its header's length in 8 bytes, the last of which are 0. No text has two such bytes in a row there. */
function isSafetensors(bytes: Uint8Array): boolean {
  return bytes[6] === 0 && bytes[7] === 0;
}

/** A model in any format but LIBSVM's, or else that file's text. */
export async function readModelFile(path: string, options: LoadOptions = {}): Promise<AnyModel | string> {
  const bytes = await readBytes(path, TEXT_LIMIT);
  // ONNX starts with a byte that no text does, and its library is slow to load.
  const onnx = bytes[0] === 0x08 ? await import("@svm/onnx") : undefined;
  return withFileName(path, () => {
    if (isSafetensors(bytes)) return loadModel(bytes, options);
    if (onnx?.isOnnx(bytes)) return onnx.fromOnnx(bytes, options);
    const text = decodeText(bytes);
    return isLibsvmModel(text) ? text : loadModel(text, options);
  });
}

/** `zeroBased` is for a LIBSVM model file, which need not show its index base. */
export async function readModel(
  path: string,
  { threads, backend }: LoadOptions = {},
  zeroBased?: boolean,
): Promise<AnyModel> {
  const found = await readModelFile(path, { threads, backend });
  if (typeof found !== "string") return found;
  return withFileName(path, () => openLibsvmModel(found, { threads, backend, zeroBased }));
}

export function openLibsvmModel(text: string, options: FromLibsvmOptions): Model {
  const model = fromLibsvmModel(text, options);
  printWarnings(model.report.warnings);
  return model;
}

/** `readData` a batch at a time. */
export async function* readBatches(path: string, zeroBased: boolean): AsyncGenerator<LibsvmData> {
  try {
    yield* parseLibsvmStream(readChunks(path), { zeroBased });
  } catch (error) {
    throw readError(path, error);
  }
}

/** `mayBeEmpty`: LIBSVM's programs scale and predict a file of no bytes. */
export async function readData(path: string, zeroBased: boolean | undefined, mayBeEmpty = false): Promise<LibsvmData> {
  const bytes = await readBytes(path);
  if (mayBeEmpty && bytes.length === 0) return { X: new CsrMatrix(0, 0, [0], [], []), y: [], zeroBased: true };
  return withFileName(path, () => parseLibsvm(bytes, { zeroBased }));
}

/** A precomputed kernel from a LIBSVM file takes that format's rows, in which index 0 is a serial number. */
export async function readLibsvmFor(model: AnyModel, path: string, mayBeEmpty = false): Promise<LibsvmData> {
  if (!model.libsvm || model.kernel.type !== "precomputed")
    return readData(path, model.zeroBased ?? undefined, mayBeEmpty);
  const { X, y } = await readData(path, true, mayBeEmpty);
  return {
    X: withFileName(path, () => kernelColumns(X, y.length > 0 ? model.supportIndices : [])),
    y,
    zeroBased: false,
  };
}
