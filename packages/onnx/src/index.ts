export { SvmError } from "@svm/linalg";
export { type FromOnnxOptions, fromOnnx, isOnnx } from "./read/from-onnx.js";
export { type ToOnnxOptions, toOnnx } from "./write/to-onnx.js";
