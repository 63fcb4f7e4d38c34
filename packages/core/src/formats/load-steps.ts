import { checkKernel, type StationaryKernel } from "@svm/kernels/internal";
import { oneOf, WHOLE } from "@svm/linalg/internal";
import { COMPONENTS, FeatureMap } from "../preprocessing/feature-map.js";
import { Scaling } from "../preprocessing/scaling.js";
import type { Step } from "../preprocessing/step.js";
import type { Field } from "./field.js";

/** Each step must give as many columns as the next takes, and the last one `columns`. */
export function readSteps(field: Field, columns: number): Step[] {
  const steps = field.items().map(readStep);
  const bad = steps.findIndex((step, k) => step.outputWidth !== (steps[k + 1]?.inputWidth ?? columns));
  if (bad >= 0)
    throw field.items()[bad].refuse(`gives ${steps[bad].outputWidth} columns, which is not what follows it takes.`);
  return steps;
}

function readStep(field: Field): Step {
  const type = field.get("type").as<"scaling" | "nystroem" | "fourier">(oneOf("scaling", "nystroem", "fourier"));
  const width = field.get("width").size();
  if (type === "scaling") {
    const columns = field.get("columns").rising(width);
    const [centres, spreads] = ["centres", "spreads"].map((name) => field.get(name).numbers(columns.length));
    if (!spreads.every((spread) => spread > 0)) throw field.get("spreads").refuse("must all be positive.");
    return new Scaling({ width, columns, centres, spreads }, []);
  }
  const kernel = field.get("kernel").checkedBy(() => checkKernel(field.get("kernel").value));
  if (type === "fourier") {
    field
      .get("kernel")
      .get("type")
      .as(oneOf("rbf", "laplacian", "exponential"));
    const [components, seed] = [field.get("components").as<number>(COMPONENTS), field.get("seed").as<number>(WHOLE)];
    return new FeatureMap({ type, width, kernel: kernel as StationaryKernel, components, seed }, []);
  }
  const rows = field.get("landmarks").get("rows").as<number>(COMPONENTS);
  const landmarks = field.get("landmarks").matrix(rows, width);
  return new FeatureMap(
    { type, width, kernel, landmarks, factor: field.get("factor").numbers((rows * (rows + 1)) / 2) },
    [],
  );
}
