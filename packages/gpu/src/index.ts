export { SvmError } from "@svm/linalg";
export { type Gpu, type GpuOptions, openGpu } from "./open.js";
