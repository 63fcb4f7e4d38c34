export { CsrMatrix, SvmError } from "@svm/linalg";
export { formatLibsvm } from "./libsvm/format.js";
export { type LibsvmData, type LibsvmOptions, parseLibsvm } from "./libsvm/parse.js";
export { parseLibsvmStream } from "./libsvm/stream.js";
export type { TextOrBytes } from "./text.js";
