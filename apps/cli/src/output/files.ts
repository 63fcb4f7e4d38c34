import { accessSync, constants, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { type Model, SvmError } from "@svm/core";
import writeFileAtomic from "write-file-atomic";
import { ioError } from "../input/files.js";

/** Finds out before a long fit that its result could not be saved, or would replace its own input. */
export function checkWritable(path: string, inputs: readonly (string | undefined)[]): void {
  if (path === "" || path === "-")
    throw new SvmError("INVALID_OPTION", `The output must be a file's name, got "${path}".`);
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory() || /[/\\]$/.test(path)) throw new Error("it is a folder");
    if (existing) accessSync(path, constants.W_OK);
    if (!existing || existing.isFile()) accessSync(dirname(path), constants.W_OK);
    const isSame = (input: string | undefined): boolean => {
      const source = input === "-" || input === undefined ? undefined : statSync(input, { throwIfNoEntry: false });
      return source !== undefined && source.dev === existing?.dev && source.ino === existing.ino;
    };
    if (inputs.some(isSame)) throw new Error("it is also an input, and would be lost");
  } catch (error) {
    throw ioError(`write ${path}`, error);
  }
}

export function serialise(model: Model): string {
  try {
    return `${JSON.stringify(model)}\n`;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new SvmError(
      "TOO_LARGE",
      "The model's JSON would be over the 500 MB that a string can hold. Use fewer rows, or a linear --type.",
    );
  }
}

/** The file is replaced whole or not at all. A name that ends in .gz gets gzip. */
export function writeOutput(path: string, text: string): void {
  try {
    const contents = path.endsWith(".gz") ? gzipSync(text) : text;
    // A device or a pipe must be written to, not replaced.
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(path, contents);
    else writeFileAtomic.sync(path, contents);
  } catch (error) {
    throw ioError(`write ${path}`, error);
  }
}
