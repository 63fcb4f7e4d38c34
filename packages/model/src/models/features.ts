import type { Rows } from "@svm/features";
import { type Feature, FeatureMap, Scaling, type Spelling, TableEncoding } from "@svm/features";
import type { Matrix } from "@svm/linalg";
import { prepareInput } from "../decisions/decisions.js";
import type { LinearWeights } from "../decisions/linear.js";
import { weightsOf } from "../decisions/linear.js";
import { encodedFeature } from "../state/feature-names.js";
import { checkModel } from "./fitted-model.js";
import { type AnyModel, createModel, type Model } from "./model.js";

/** A model cut after the steps that only encode and scale, for drawing it and naming its weights. */
export interface Features {
  encode(X: Rows): Matrix;
  /** The rest of the model, which takes encoded rows. */
  readonly model: Model;
  readonly count: number;
  /** Whether a kernel approximation follows. If not, the weights and support vectors are in these features. */
  readonly hasFeatureMap: boolean;
  at(column: number): Feature;
  /** A linear model's w, for the columns in use only. The first machine's, unless another is given. */
  weights(machine?: number): Map<number, number>;
}

/** How a table model's training rows were written, so that later files can be read the same way. */
export function spellingOf(model: AnyModel): Spelling | undefined {
  const [first] = checkModel(model).state.steps;
  return first instanceof TableEncoding ? first.spelling : undefined;
}

/** A column's value is centre + spread × its scaled one. */
function unitsIn(scaling: Scaling): (column: number) => Pick<Feature, "centre" | "spread"> {
  const { columns, centres, spreads } = scaling.toJSON() as Record<string, number[]>;
  return (column) => ({ centre: centres[columns.indexOf(column)] ?? 0, spread: spreads[columns.indexOf(column)] ?? 1 });
}

/** The columns that a model sees after encoding and scaling, with their names and units. */
export function featuresOf(model: AnyModel): Features {
  const { state, runtime } = checkModel(model);
  const map = state.steps.findIndex((step) => step instanceof FeatureMap);
  const steps = map < 0 ? state.steps : state.steps.slice(0, map);
  const count = state.steps[map]?.inputWidth ?? state.columns;
  const scalings = steps.filter((step) => step instanceof Scaling).map(unitsIn);
  let linear: LinearWeights | undefined;
  return {
    encode: (X) => prepareInput({ ...state, steps, columns: count }, X, runtime),
    model: createModel(
      { ...state, steps: state.steps.slice(steps.length), profile: undefined, settings: undefined },
      runtime,
    ) as Model,
    count,
    hasFeatureMap: map >= 0,
    weights(machine = 0): Map<number, number> {
      linear ??= weightsOf(state);
      const { columns, weights } = linear;
      return new Map(Array.from(columns.columns, (column, position) => [column, weights[machine][position]]));
    },
    at(column): Feature {
      const raw = encodedFeature(state, column);
      return scalings.reduce((feature, unitsOf) => {
        const { centre, spread } = unitsOf(column);
        const { valueAt } = feature;
        return {
          ...(valueAt && { valueAt: (scaled: number) => valueAt(centre + spread * scaled) }),
          name: raw.name,
          type: raw.type,
          centre: feature.centre + feature.spread * centre,
          spread: feature.spread * spread,
        };
      }, raw);
    },
  };
}
