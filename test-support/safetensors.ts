/** A safetensors file's parsed header, and a copy of the bytes after it. */
export function splitSafetensors(bytes) {
  const file = Buffer.from(bytes);
  const start = 8 + Number(file.readBigUInt64LE());
  return { header: JSON.parse(file.toString("utf8", 8, start)), data: file.subarray(start) };
}

/** `header` may be parsed or text. */
export function joinSafetensors(header, data) {
  const text = Buffer.from(typeof header === "string" ? header : JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, data]);
}

/** The same file as another program might write it, so that damage reaches the checks behind the checksum. */
export function withoutChecksum(bytes) {
  const { header, data } = splitSafetensors(bytes);
  delete header.__metadata__.checksum;
  return joinSafetensors(header, data);
}
