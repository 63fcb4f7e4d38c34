import type { ModelKind, Sample } from "@svm/model/internal";
import { cSvcDual } from "./c-svc.js";
import type { Dual } from "./dual.js";
import { hardMarginDual, nuSvcDual } from "./hulls.js";
import { oneClassDual } from "./one-class.js";
import { nuSvrDual, svrDual } from "./regression.js";

/** Which SVM, as plain data. */
export type Formulation =
  | { readonly type: "c-svc"; readonly C: number }
  | { readonly type: "hard-margin" }
  | { readonly type: "nu-svc"; readonly nu: number }
  | { readonly type: "svr"; readonly C: number; readonly epsilon: number }
  | { readonly type: "nu-svr"; readonly C: number; readonly nu: number }
  | { readonly type: "one-class"; readonly nu: number };

export function svcFormulation(C: number): Formulation {
  return C === Infinity ? { type: "hard-margin" } : { type: "c-svc", C };
}

export function kindOf({ type }: Formulation): ModelKind {
  return type === "one-class" ? type : type === "svr" || type === "nu-svr" ? "regressor" : "classifier";
}

export function dualOf(formulation: Formulation, sample: Sample): Dual {
  switch (formulation.type) {
    case "c-svc":
      return cSvcDual(sample, formulation.C);
    case "hard-margin":
      return hardMarginDual(sample);
    case "nu-svc":
      return nuSvcDual(sample, formulation.nu);
    case "svr":
      return svrDual(sample, formulation.C, formulation.epsilon);
    case "nu-svr":
      return nuSvrDual(sample, formulation.C, formulation.nu);
    case "one-class":
      return oneClassDual(sample, formulation.nu);
  }
}
