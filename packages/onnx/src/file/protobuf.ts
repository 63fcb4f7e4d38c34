import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { textDecoder, textEncoder } from "@svm/linalg/internal";
import { damaged } from "./errors.js";
import { MODEL, type ModelProto, type Scalar, type Schema } from "./messages.js";

type Message = Record<string, unknown>;

interface Coding {
  readonly wire: WireType;
  read(reader: BinaryReader): unknown;
  write(writer: BinaryWriter, value: never): void;
}

const CODINGS: Readonly<Record<Scalar, Coding>> = {
  int: { wire: WireType.Varint, read: (from) => Number(from.int64()), write: (to, value) => to.int64(BigInt(value)) },
  float: { wire: WireType.Bit32, read: (from) => from.float(), write: (to, value) => to.float(value) },
  double: { wire: WireType.Bit64, read: (from) => from.double(), write: (to, value) => to.double(value) },
  string: { wire: WireType.LengthDelimited, read: (from) => from.string(), write: (to, value) => to.string(value) },
  bytes: { wire: WireType.LengthDelimited, read: (from) => from.bytes(), write: (to, value) => to.bytes(value) },
};

const encodeText = (text: string): Uint8Array => textEncoder().encode(text);
const decodeText = (bytes: Uint8Array): string => textDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);

/** Protobuf's usual limit on messages within messages. */
const MAX_DEPTH = 100;

export function encodeModel(model: ModelProto): Uint8Array<ArrayBuffer> {
  return encode(MODEL, model as Message);
}

export function decodeModel(bytes: Uint8Array): ModelProto {
  try {
    return decode(MODEL, bytes, 0);
  } catch (error) {
    throw damaged((error as Error).message);
  }
}

function encode(schema: Schema, message: Message): Uint8Array<ArrayBuffer> {
  const writer = new BinaryWriter(encodeText);
  for (const [field, [name, type, isList]] of Object.entries(schema)) {
    if (message[name] === undefined) continue;
    for (const value of (isList ? message[name] : [message[name]]) as never[]) {
      if (typeof type === "function") writer.tag(Number(field), WireType.LengthDelimited).bytes(encode(type(), value));
      else CODINGS[type].write(writer.tag(Number(field), CODINGS[type].wire), value);
    }
  }
  return writer.finish();
}

function decode(schema: Schema, bytes: Uint8Array, depth: number): Message {
  if (depth > MAX_DEPTH) throw new Error("its graphs are nested too deeply");
  const reader = new BinaryReader(bytes, decodeText);
  const message: Message = {};
  while (reader.pos < reader.len) {
    const [field, wire] = reader.tag();
    if (!schema[field]) {
      reader.skip(wire, field);
      continue;
    }
    const [name, type, isList] = schema[field];
    const coding = CODINGS[typeof type === "function" ? "bytes" : type];
    if (isList) message[name] ??= [];
    const list = message[name] as unknown[];
    if (wire === coding.wire) {
      const value = typeof type === "function" ? decode(type(), reader.bytes(), depth + 1) : coding.read(reader);
      if (isList) list.push(value);
      else message[name] = value;
    } else if (isList && wire === WireType.LengthDelimited) {
      const packed = new BinaryReader(reader.bytes(), decodeText);
      while (packed.pos < packed.len) list.push(coding.read(packed));
    } else throw new Error(`its field ${name} has the wrong type`);
  }
  return message;
}
