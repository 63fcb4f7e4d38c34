import { loadAddon } from "./addon.js";

let found: string | null | undefined;

/** The instructions that the loops use on this machine: "avx512", "avx2" or "neon". It is `null` where they cannot run. */
export function instructionSet(): string | null {
  try {
    found ??= loadAddon().instructionSets[0];
  } catch {
    found = null;
  }
  return found;
}
