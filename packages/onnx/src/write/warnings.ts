import { describe, largestMagnitude, remedy, storedValues, type Warning, warning } from "@svm/linalg";
import type { AnyModel, Machine, ModelState } from "@svm/model";
import type { Kernel, Outline } from "../file/saved.js";

/** Float32 rounds to 6e-8 of a value, so at this many times the scale that matters a score moves by about 1e-4. */
const FAR = 2000;

export function leftOutWarnings(state: ModelState, { kind, libsvm }: Outline): Warning[] {
  const parts = {
    "prediction intervals": state.kind === "regressor" && state.intervals,
    "cut-off for sure rows": state.kind === "classifier" && state.sure,
    probabilities: kind === "one-class" && libsvm?.probabilityParameters,
  };
  return Object.entries(parts).flatMap(([part, isThere]) =>
    isThere ? warning("LEFT_OUT", `The ONNX file has the model's predictions, but not its ${part}.`) : [],
  );
}

export function inputWarning(subject: string, inputType: "float32" | "float64"): Warning {
  const cause = `The values of ${subject} are so large for the differences that matter that`;
  if (inputType === "float64") return warning("FLOAT64_INPUT", `${cause} the file takes float64, and not float32.`);
  const finding = `${cause} float32 input may change predictions.`;
  return warning("FLOAT32_INPUT", finding, remedy("Let the file take float64", "inputType", "float64"));
}

/** Names the input for which float32 is too coarse, if there is one. */
export function coarseInput(model: AnyModel, outline: Outline, machines: readonly Machine[]): string | undefined {
  const { kind, kernel, steps } = outline;
  const [step] = steps;
  if (step?.type === "table") {
    const far = step.columns.find(
      (column) => column.type === "number" && Math.abs(column.centre) > FAR * column.spread && !seemsExact(column),
    );
    return far && `the column ${describe(far.name)}`;
  }
  if (step?.type === "scaling") {
    const far = step.centres.findIndex((centre, k) => Math.abs(centre) > FAR * step.spreads[k]);
    return far < 0 ? undefined : `column ${step.columns[far]} (from 0)`;
  }
  if (step) return undefined;
  // Rows far from the origin need a large intercept to bring w·x back to the margin.
  const isFar =
    kernel.type === "linear"
      ? kind === "classifier" && machines.some(({ intercept }) => Math.abs(intercept) > FAR)
      : largestMagnitude(storedValues(model.supportVectors)) * inverseWidth(kernel) > FAR;
  return isFar ? "some columns" : undefined;
}

/** Float32 holds small whole numbers, such as years, exactly. */
function seemsExact({ range, fill }: { range?: readonly number[]; fill: number }): boolean {
  return !!range && [...range, 2 * fill].every((value) => Number.isInteger(value) && Math.abs(value) <= 2 ** 24);
}

function inverseWidth(kernel: Kernel): number {
  if ("kernels" in kernel) return Math.max(...kernel.kernels.map(inverseWidth));
  if (kernel.type === "rbf") return Math.sqrt(kernel.gamma);
  return kernel.type === "laplacian" || kernel.type === "exponential" ? kernel.gamma : 0;
}
