import type { Precision } from "@svm/linalg";
import { affine } from "@svm/linalg";
import type { Formulation } from "../formulations/formulation.js";

/** Coefficients to start from, and the C that bounded them. */
export interface Start {
  readonly coef: Float64Array;
  readonly C: number;
  /** K · coef, where it is known, and the precision of the values that went into it. */
  readonly products?: Float64Array;
  readonly precision?: Precision;
  /** Steps that were already taken on this problem. */
  readonly iterations?: number;
}

/**
 * A start for a new C. If most coefficients were at their bound, they all follow it, since each would otherwise take a
 * step of its own to get there. If most were free, C hardly mattered.
 */
export function followC(start: Start, formulation: Formulation, weights: Float64Array): Start {
  // A ν problem rescales its start, which would leave the products behind.
  const products = formulation.type === "c-svc" || formulation.type === "svr" ? start.products : undefined;
  if (!("C" in formulation)) return { ...start, products };
  const coef = start.coef.slice();
  const ratio = scaleToC(
    coef,
    affine(weights, start.C),
    affine(weights, formulation.C),
    formulation.C / start.C,
    0,
    coef.length,
  );
  return { ...start, coef, C: formulation.C, products: products && affine(products, ratio) };
}

/** Does that in place, from `first` up to `end`, given the old and the new bounds. Returns the factor, `ratio` or 1. */
export function scaleToC(
  coef: Float64Array,
  before: Float64Array,
  after: Float64Array,
  ratio: number,
  first: number,
  end: number,
): number {
  let support = 0;
  let bounded = 0;
  for (let k = first; k < end; k++) {
    if (coef[k] === 0) continue;
    support++;
    if (Math.abs(coef[k]) === before[k]) bounded++;
  }
  if (bounded <= support / 2) return 1;
  for (let k = first; k < end; k++)
    coef[k] = Math.abs(coef[k]) === before[k] ? Math.sign(coef[k]) * after[k] : coef[k] * ratio;
  return ratio;
}
