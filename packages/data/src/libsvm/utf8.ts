// The scanner reads bytes. LIBSVM text is ASCII outside its comments, so only UTF-16 has to be converted.

import { textEncoder } from "@svm/linalg/internal";
import { type Chunks, decodePieces, decoderFor, decodeText, type TextOrBytes, toBytes, withDecoder } from "../text.js";

const encode = (text: string): Uint8Array => textEncoder().encode(text);
const isUtf16 = ({ encoding }: TextDecoder): boolean => encoding.startsWith("utf-16");

export function toUtf8(input: TextOrBytes): Uint8Array {
  if (typeof input === "string") return encode(input);
  const bytes = toBytes(input);
  return isUtf16(decoderFor(bytes.subarray(0, 1024), false)) ? encode(decodeText(bytes)) : bytes;
}

export async function* utf8Chunks(chunks: Chunks): AsyncGenerator<Uint8Array> {
  for await (const chunk of withDecoder(chunks)) {
    if (typeof chunk === "string") yield encode(chunk);
    else if (!isUtf16(chunk.decoder)) yield chunk.bytes;
    else for (const text of decodePieces(chunk.decoder, chunk.bytes)) yield encode(text);
  }
}
