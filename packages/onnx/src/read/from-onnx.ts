import { describe, SvmError } from "@svm/linalg";
import { isArrayBuffer } from "@svm/linalg/internal";
import type { AnyModel, LoadOptions, Model } from "@svm/model";
import { loadModel } from "@svm/model";
import { damaged } from "../file/errors.js";
import { decodeModel } from "../file/protobuf.js";
import { CHECKSUM_KEY, OUTLINE_KEY, PREFIX } from "../file/saved.js";
import { assemble } from "./assemble.js";
import { readOwnFile } from "./own-file.js";
import { readSkl2onnx } from "./skl2onnx.js";

/** For `fromOnnx`, as for `loadModel`. */
export type FromOnnxOptions = Pick<LoadOptions, "threads" | "backend">;

/** Whether the bytes start as an ONNX file does: with a small `ir_version`, and then a field of text or a message. */
export function isOnnx(bytes: Uint8Array): boolean {
  // safetensors starts with a length in 8 bytes, which may look the same but for its last zeros.
  return bytes[0] === 0x08 && bytes[1] > 0 && bytes[1] < 0x80 && (bytes[2] & 7) === 2 && (bytes[6] | bytes[7]) !== 0;
}

/** Checks and opens an ONNX file that skl2onnx or `toOnnx` wrote. The model then needs no ONNX runtime. */
export function fromOnnx<Loaded extends AnyModel = Model>(
  file: Uint8Array | ArrayBuffer,
  options: FromOnnxOptions = {},
): Loaded {
  const { graph, opsetImport, metadataProps } = decodeModel(bytesOf(file));
  if (!graph || !opsetImport) throw damaged(`it has no ${graph ? "operator set" : "graph"}`);
  const metadata = new Map(metadataProps?.map(({ key, value }) => [key, value]));
  const outline = metadata.get(OUTLINE_KEY);
  const isOwn = graph.initializer?.some(({ name }) => name === `${PREFIX}intercepts`);
  const parts = isOwn ? readOwnFile(graph, outline ?? "", metadata.get(CHECKSUM_KEY)) : readSkl2onnx(graph);
  return loadModel<Loaded>(assemble(parts), options);
}

function bytesOf(file: Uint8Array | ArrayBuffer): Uint8Array {
  if (!isArrayBuffer(file) && !ArrayBuffer.isView(file))
    throw new SvmError("INVALID_MODEL", `fromOnnx takes a file's bytes, got ${describe(file)}. Read it as binary.`);
  const bytes = ArrayBuffer.isView(file)
    ? new Uint8Array(file.buffer, file.byteOffset, file.byteLength)
    : new Uint8Array(file);
  if (bytes[0] === 0x08) return bytes;
  const start = describe(String.fromCharCode(...bytes.subarray(0, 24)));
  const found = bytes.length === 0 ? "it is empty" : `it starts with ${start}`;
  throw new SvmError(
    "INVALID_MODEL",
    `This is not an ONNX file: ${found}. Give the bytes that skl2onnx or toOnnx wrote.`,
  );
}
