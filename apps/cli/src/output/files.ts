import { accessSync, constants, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import {
  type AnyModel,
  type LibsvmHeader,
  type Model,
  type SaveOptions,
  SvmError,
  toBytes,
  toJson,
  toLibsvmModel,
} from "@svm/core";
import writeFileAtomic from "write-file-atomic";
import { isSameFile } from "../input/bytes.js";
import { Interrupted, untilInterrupted } from "../interrupt.js";
import { inWorkingFolder, ioError } from "../io.js";
import { printMessage, printWarnings } from "../terminal/print.js";

/** Finds out before a long fit that its result could not be saved, or would replace its own input. */
export function checkWritable(path: string, inputs: readonly (string | undefined)[]): void {
  if (path === "" || path === "-")
    throw new SvmError("INVALID_OPTION", `The output must be a file's name, got "${path}".`);
  try {
    const file = inWorkingFolder(path);
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory() || /[/\\]$/.test(path)) throw new Error("it is a folder");
    if (existing) accessSync(file, constants.W_OK);
    if (!existing || existing.isFile()) accessSync(dirname(file), constants.W_OK);
    if (inputs.some((input) => input !== undefined && isSameFile(input, path)))
      throw new Error("it is also an input, and would be lost");
  } catch (error) {
    throw ioError(`write ${path}`, error);
  }
}

/** As JSON, or with a `header` as a LIBSVM model file. */
export function serialise(model: AnyModel, header?: Partial<LibsvmHeader>, options?: SaveOptions): string {
  try {
    return header
      ? toLibsvmModel(model as Model, header, { onWarning: (each) => printWarnings([each]) })
      : `${toJson(model, options)}\n`;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new SvmError(
      "TOO_LARGE",
      "The model's text would be over the limit of 512 MB. Use fewer rows, a linear --type, or a name that ends in .safetensors.",
    );
  }
}

/** As safetensors if the name says so, and else as JSON. */
export async function writeModel(path: string, model: AnyModel): Promise<void> {
  await writeOutput(path, /\.safetensors(\.gz)?$/i.test(path) ? toBytes(model) : jsonOrBytes(path, model));
  // Not every model can be written as ONNX, and finding that out here would lose the fit.
  if (/\.onnx(\.gz)?$/i.test(path))
    printMessage(`note: ${path} holds JSON, whatever its name. For ONNX, give it to svm convert --to onnx.`);
}

/** A fit is not lost for being too large for JSON. Every command reads bytes under any name. */
function jsonOrBytes(path: string, model: AnyModel): string | Uint8Array {
  try {
    return serialise(model);
  } catch (error) {
    if (!(error instanceof SvmError) || error.code !== "TOO_LARGE") throw error;
    printMessage(`note: ${path} holds safetensors, whatever its name, since the model is too large for JSON.`);
    return toBytes(model);
  }
}

/** The file is replaced whole or not at all. A name that ends in .gz gets gzip. */
export async function writeOutput(path: string, text: string | Uint8Array): Promise<void> {
  try {
    const file = inWorkingFolder(path);
    const contents = path.endsWith(".gz") ? gzipSync(text) : text;
    // A device or a pipe must be written to, not replaced.
    if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) return writeFileSync(file, contents);
    // The library ignores a short write, as on a full disk, so Node fills its temporary file.
    const tmpfileCreated = (temporary: string): void => writeFileSync(temporary, contents);
    await untilInterrupted(() => writeFileAtomic.sync(file, "", { tmpfileCreated }));
  } catch (error) {
    throw error instanceof Interrupted ? error : ioError(`write ${path}`, error);
  }
}
