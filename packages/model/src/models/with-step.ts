import { Step } from "@svm/features/internal";
import { describe, SvmError } from "@svm/linalg";
import { checkModel } from "./fitted-model.js";
import { type AnyModel, createModel } from "./model.js";

/** The model with a fitted step in front of it, for one that was trained on that step's output, as a stream is. */
export function withStep<Fitted extends AnyModel>(step: Step, model: Fitted): Fitted {
  const { state, runtime } = checkModel(model);
  if (!(step instanceof Step))
    throw new SvmError("INVALID_OPTION", `withStep takes what a transformer's fit returns, got ${describe(step)}.`);
  const width = state.steps[0]?.inputWidth ?? state.columns;
  if (step.outputWidth !== width) {
    const takes = Number.isNaN(width) ? "text or objects" : width;
    throw new SvmError("SHAPE_MISMATCH", `The step gives ${step.outputWidth} columns, but the model takes ${takes}.`);
  }
  return createModel(
    { ...state, steps: [step, ...state.steps], profile: undefined, settings: undefined },
    runtime,
  ) as Fitted;
}
