// The bytes of a file or of standard input. Gzip is recognised by its first bytes, whatever the name.

import { type BigIntStats, createReadStream, fstatSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { totalmem } from "node:os";
import { pipeline, type Readable } from "node:stream";
import { createGunzip, gunzipSync } from "node:zlib";
import { SvmError } from "@svm/core";
import { currentRun, type Io, inWorkingFolder } from "../io.js";

/** The most bytes that are read whole, as stored and after decompression. */
export interface SizeLimit {
  readonly stored: number;
  readonly decompressed: number;
  readonly remedy: string;
}

const MEGABYTE = 2 ** 20;
const DATA_LIMIT: SizeLimit = {
  stored: 2 ** 31 - 1,
  decompressed: 2 ** 32 - 1,
  remedy: "Take fewer rows, or train on LIBSVM text with --type sgd --stream.",
};
/** Gzip that expands past this is measured before it is kept. */
const SMALL_GZIP = 128 * MEGABYTE;

/** `undefined` for a stream that has no file descriptor. */
function statsOf(file: string | Io["stdin" | "stdout"]): BigIntStats | undefined {
  // After a plain stat of a pipe, Node 20 stops following links, and a later import can load a second copy of a package.
  if (typeof file === "string") return statSync(inWorkingFolder(file), { bigint: true, throwIfNoEntry: false });
  return file.fd === undefined ? undefined : fstatSync(file.fd, { bigint: true });
}

function statsOfInput(path: string): BigIntStats | undefined {
  return statsOf(path === "-" ? currentRun().io.stdin : path);
}

export function isFolder(path: string): boolean {
  return path !== "-" && statsOf(path)?.isDirectory() === true;
}

/** Whether an input, which may be "-", and an output are one regular file. */
export function isSameFile(input: string, output: string | Io["stdout"]): boolean {
  const read = statsOfInput(input);
  const written = statsOf(output);
  return read?.isFile() === true && read.dev === written?.dev && read.ino === written.ino;
}

function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

function checkNotOutput(path: string): void {
  if (isSameFile(path, currentRun().io.stdout))
    throw new SvmError("IO_ERROR", "standard output goes to this input. Send it to another file.");
}

function open(path: string): Readable {
  return path === "-" ? currentRun().io.stdin : createReadStream(inWorkingFolder(path), { highWaterMark: 2 ** 18 });
}

export async function readWhole(path: string, limit: SizeLimit = DATA_LIMIT): Promise<Uint8Array> {
  checkNotOutput(path);
  // The parsed data needs the other half.
  const halfMemory = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2;
  const stored = Math.min(limit.stored, halfMemory);
  const decompressed = Math.min(limit.decompressed, halfMemory);
  const tooLarge = (subject: string, most: number): SvmError => {
    const size = `${Math.round(most / MEGABYTE)} MB${most === halfMemory ? " (half of the memory)" : ""}`;
    return new SvmError("TOO_LARGE", `${subject} is over the limit of ${size}. ${limit.remedy}`);
  };
  const stats = statsOfInput(path);
  if (stats && stats.size > stored) throw tooLarge("its size", stored);
  const bytes =
    path !== "-" && stats?.isFile() ? await readFile(inWorkingFolder(path)) : await collect(open(path), stored);
  if (!bytes) throw tooLarge("its size", stored);
  if (!isGzip(bytes)) return bytes;
  try {
    return gunzipSync(bytes, { chunkSize: MEGABYTE, maxOutputLength: SMALL_GZIP });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_BUFFER_TOO_LARGE") throw error;
  }
  let size = 0;
  for await (const chunk of createGunzip({ chunkSize: MEGABYTE }).end(bytes)) {
    size += chunk.length;
    if (size > decompressed) throw tooLarge("its decompressed size", decompressed);
  }
  return gunzipSync(bytes, { chunkSize: Math.min(size + 1, decompressed) });
}

/** `undefined` past `most` bytes. One growing buffer, since a large allocation that fails can be caught. */
async function collect(chunks: AsyncIterable<Uint8Array>, most: number): Promise<Uint8Array | undefined> {
  let bytes = new Uint8Array(0);
  let size = 0;
  for await (const chunk of chunks) {
    const needed = size + chunk.length;
    if (needed > most) return undefined;
    if (needed > bytes.length) {
      // The sizes are `most` over a power of 4, so that the last copy is small beside it.
      const larger = new Uint8Array(Math.ceil(most / 4 ** Math.floor(Math.log2(most / needed) / 2)));
      larger.set(bytes.subarray(0, size));
      bytes = larger;
    }
    bytes.set(chunk, size);
    size = needed;
  }
  return bytes.subarray(0, size);
}

/** A piece at a time, with no limit. */
export async function* readChunks(path: string): AsyncGenerator<Uint8Array> {
  checkNotOutput(path);
  const source = open(path);
  try {
    const chunks: AsyncIterableIterator<Uint8Array> = source[Symbol.asyncIterator]();
    const first = await chunks.next();
    if (first.done) return;
    const all = (async function* (): AsyncGenerator<Uint8Array> {
      yield first.value;
      yield* chunks;
    })();
    yield* isGzip(first.value) ? pipeline(all, createGunzip({ chunkSize: 2 ** 18 }), () => {}) : all;
  } finally {
    source.destroy();
  }
}
