import type { Options } from "tsup";

/** ESM only: a second, CommonJS build would bring a second `SvmError` class. */
export function library(...entry: string[]): Options {
  return { entry, format: "esm", target: "es2022", platform: "neutral", dts: true, clean: true };
}
