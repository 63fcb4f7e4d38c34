import { type Remedy, remedy, SvmError } from "@svm/linalg";

export function damaged(problem: string): SvmError {
  return new SvmError("INVALID_MODEL", `The ONNX file is cut off or damaged: ${problem}. Save or copy it again.`);
}

export function cannotRead(what: string, advice?: string): SvmError {
  const readable =
    "Only SVC, NuSVC, SVR, NuSVR, OneClassSVM, LinearSVC and LinearSVR can, after any scalers, imputers and encoders of categories";
  return new SvmError("NOT_AVAILABLE", `The ONNX file has ${what}, which cannot be read. ${advice ?? readable}.`, [
    remedy("Run this one with onnxruntime"),
  ]);
}

export function cannotWrite(what: string, ...remedies: Remedy[]): SvmError {
  return new SvmError("NOT_AVAILABLE", `This model cannot be written as ONNX, because of ${what}.`, [
    ...remedies,
    remedy("Keep it as JSON, if it is to run in JavaScript"),
  ]);
}
