// What differs between JavaScript runtimes. docs/browsers.md lists those that are tested.

interface Host {
  readonly process: { getBuiltinModule(name: string): unknown };
}

type TextCodecs = Pick<typeof globalThis, "TextDecoder" | "TextEncoder">;

/**
 * Asks one of Node's modules, which is reached at run time so that bundlers see no import. There is no answer in a
 * browser, nor on an edge runtime whose stand-ins for Node throw.
 */
export function askNode<Module, Answer>(name: string, ask: (module: Module) => Answer): Answer | undefined {
  try {
    return ask((globalThis as unknown as Host).process.getBuiltinModule(name) as Module);
  } catch {
    return undefined;
  }
}

/** Jest's jsdom hides the global ones. */
function textCodecs(): TextCodecs {
  const isHidden = typeof TextDecoder === "undefined" || typeof TextEncoder === "undefined";
  return (isHidden && askNode("node:util", (util: TextCodecs) => util)) || globalThis;
}

export function textDecoder(label?: string, options?: { fatal?: boolean; ignoreBOM?: boolean }): TextDecoder {
  return new (textCodecs().TextDecoder)(label, options);
}

let encoder: TextEncoder | undefined;

export function textEncoder(): TextEncoder {
  encoder ??= new (textCodecs().TextEncoder)();
  return encoder;
}

/** A deep copy of arrays and plain objects. Jest's jsdom has no `structuredClone`. */
export function copyData<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyData) as Value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, copyData(part)])) as Value;
}

/** `instanceof` fails for a buffer from another realm, as Node's are under Jest. */
export function isArrayBuffer(value: unknown): value is ArrayBuffer {
  return Object.prototype.toString.call(value) === "[object ArrayBuffer]";
}
