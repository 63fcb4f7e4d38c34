import type { KernelBackend } from "../backend.js";
import { plainKernels } from "../plain.js";
import { packRows } from "./rows.js";
import { packVectors } from "./vectors.js";

/** WebAssembly SIMD. Where that cannot run, or is refused memory, the plain back end takes the rows and says so. */
export const wasmKernels: KernelBackend = {
  name: "wasm",
  valueCost: plainKernels.valueCost,
  packRows: (request, spareBytes) => packRows(request, spareBytes) ?? plainKernels.packRows(request, spareBytes),
  packVectors: (request, coefficients) =>
    packVectors(request, coefficients) ?? plainKernels.packVectors(request, coefficients),
};
