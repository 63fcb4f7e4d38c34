import { oneOf } from "@svm/linalg";
import type { Field } from "@svm/linalg/internal";
import type { Label } from "@svm/metrics";
import type { LibsvmHeader, ModelKind, SvmType } from "../state/state.js";

type SingleKind = Exclude<ModelKind, "multi-label">;

/** For each kind of model: its SVM types, of which the first suits any such model, and its count of probability parameters. */
export const LIBSVM_KINDS: Readonly<Record<SingleKind, { types: readonly SvmType[]; parameters: number }>> = {
  classifier: { types: ["c_svc", "nu_svc"], parameters: 0 },
  regressor: { types: ["epsilon_svr", "nu_svr"], parameters: 1 },
  "one-class": { types: ["one_class"], parameters: 10 },
};

export function readLibsvmHeader(field: Field, kind: SingleKind, classes: readonly Label[]): LibsvmHeader {
  const labels = [...field.get("labels").numbers(classes.length)];
  if (labels.toSorted((a, b) => a - b).some((label, k) => label !== classes[k]))
    throw field.get("labels").refuse("must be the classes.");
  const given = field.get("probabilityParameters");
  return {
    svmType: field.get("svmType").as(oneOf(...LIBSVM_KINDS[kind].types)),
    labels,
    probabilityParameters: given.value === null ? null : [...given.numbers(LIBSVM_KINDS[kind].parameters)],
  };
}
