import { loadAddon } from "./addon.js";

/** The instructions that the loops use on this machine: "avx512", "avx2" or "neon". It is `null` where they cannot run. */
export function instructionSet(): string | null {
  try {
    return loadAddon().instructionSets[0];
  } catch {
    return null;
  }
}
