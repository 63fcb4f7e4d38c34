// WebAssembly SIMD. Where that cannot run, or is refused memory, the plain back end takes the rows and says so.

import { PROGRAM, SUMS_PROGRAM } from "../../generated/wasm.js";
import type { KernelBackend, VectorBackend } from "../backend.js";
import { plainKernels, plainVectors } from "../plain.js";
import { packRows } from "./rows.js";
import { packVectors } from "./vectors.js";

export const wasmVectors: VectorBackend = {
  name: "wasm",
  packVectors: (request, coefficients) =>
    packVectors({ ...request, program: SUMS_PROGRAM }, coefficients) ?? plainVectors.packVectors(request, coefficients),
};

export const wasmKernels: KernelBackend = {
  name: "wasm",
  packVectors: (request, coefficients) =>
    packVectors({ ...request, program: PROGRAM }, coefficients) ?? plainVectors.packVectors(request, coefficients),
  valueCost: (shape, precision) => plainKernels.valueCost(shape, precision),
  packRows: (request, spareBytes) => packRows(request, spareBytes) ?? plainKernels.packRows(request, spareBytes),
};
