// A proof that two classes' hulls meet: weights under which both have the same mean in every feature. The dual's optimum is
// no proof, since dot products square the data's condition and can lose a thin gap. So the weights are sought by a linear
// program on the features themselves, and then checked against rounding.

import type { Kernel } from "@svm/kernels";
import type { BuiltInSource, KernelSource } from "@svm/kernels/internal";
import { affine, gather, largestMagnitude, nonZeros, range, zeros } from "@svm/linalg";
import { addScaled, leadingDot, pick } from "@svm/linalg/internal";
import type { MachineSample } from "@svm/model/internal";
import { solveQP } from "@svm/qp";

/** Places in the sample, and weights that add up to 1 in each class. */
export interface Witness {
  readonly places: Int32Array;
  readonly weights: Float64Array;
}

/** For each feature, its value in each row, within ±1. */
type Features = Float64Array[];

/** Rows that are tried besides those that the solver ended on. */
const SAMPLE_ROWS = 500;
/** No proof is sought among more features' values than this. */
const MOST_VALUES = 2 ** 22;
/** The two means may differ by this share of a feature's largest value. */
const ROUNDING = 64 * Number.EPSILON;
/** An equation that is this near a combination of the others adds only their rounding. */
const LEAST_PIVOT = 1e-11;

/** `x` is where the solver ended. */
export function sharedPoint(source: KernelSource, sample: MachineSample, x: Float64Array): Witness | undefined {
  const near = nonZeros(x);
  const every = Math.ceil(x.length / SAMPLE_ROWS);
  const wider = range(x.length).filter((k) => x[k] !== 0 || k % every === 0);
  return witnessAmong(source, sample, near) ?? witnessAmong(source, sample, wider);
}

function witnessAmong(source: KernelSource, sample: MachineSample, candidates: Int32Array): Witness | undefined {
  const size = candidates.length;
  const { basis } = orthonormal(equationsOf(source, sample, candidates), size);
  if (basis.length === 0) return undefined;
  const none = new Float64Array(size);
  const A = basis.map((equation) => equation.subarray(0, size));
  const b = basis.map((equation) => equation[size]);
  const { status, x } = solveQP({ P: zeros(size, size), q: none, A, b, lower: none });
  if (status !== "optimal") return undefined;
  const used = range(size).filter((k) => x[k] > LEAST_PIVOT);
  const witness = { places: pick(candidates, used), weights: gather(x, used) };
  // Measured from their own middle and extent, rows that lie close together are told apart.
  return refine(witness.weights, equationsOf(source, sample, witness.places)) ? witness : undefined;
}

/** Returns whether the weights then solve the equations, and are positive by more than rounding could move them. */
function refine(weights: Float64Array, equations: readonly Float64Array[]): boolean {
  const size = weights.length;
  const shortfall = (equation: Float64Array): number => equation[size] - leadingDot(equation, weights, size);
  const { basis, pivot } = orthonormal(equations, size);
  for (const equation of [...basis, ...basis]) addScaled(weights, shortfall(equation), equation, size);
  return (
    basis.length === size &&
    weights.every((weight) => weight > ROUNDING / pivot) &&
    equations.every((equation) => Math.abs(shortfall(equation)) <= ROUNDING)
  );
}

/** Gram–Schmidt, the longest first, on equations in `size` unknowns. `pivot` is the length that the last one had left. */
function orthonormal(equations: readonly Float64Array[], size: number): { basis: Float64Array[]; pivot: number } {
  const left = equations.map((equation) => equation.slice());
  const basis: Float64Array[] = [];
  let pivot = 0;
  while (left.length > 0 && basis.length < size) {
    const lengths = left.map((equation) => Math.sqrt(leadingDot(equation, equation, size)));
    const longest = largestMagnitude(lengths);
    if (!(longest > LEAST_PIVOT)) break;
    const unit = left.splice(lengths.indexOf(longest), 1)[0].map((value) => value / longest);
    for (const equation of left) addScaled(equation, -leadingDot(equation, unit, size), unit, size + 1);
    basis.push(unit);
    pivot = longest;
  }
  return { basis, pivot };
}

/** Each has a factor for each row's weight, and then its right side. There are none where no proof can be sought. */
function equationsOf(source: KernelSource, { members, targets }: MachineSample, places: Int32Array): Float64Array[] {
  const features = featuresOf(source, pick(members, places), members);
  if (!features) return [];
  const signs = gather(targets, places);
  const totals = [-1, 1].map((side) => Float64Array.from([...signs, side], (sign) => +(sign === side)));
  const differences = features.map((values) => {
    const equation = new Float64Array(values.length + 1);
    for (let k = 0; k < values.length; k++) equation[k] = signs[k] * values[k];
    return equation;
  });
  return [...totals, ...differences];
}

/** Functions that span, with a constant, all that a machine can learn. */
function featuresOf(source: KernelSource, rows: Int32Array, members: Int32Array): Features | undefined {
  if (source.kind !== "entries") {
    const degrees = degreesOf(source.kernel);
    return degrees && monomials(source.kind === "combined" ? source.parts[0] : source, rows, degrees);
  }
  if (members.length * rows.length > 4 * MOST_VALUES) return undefined;
  return Array.from(members, (member) => scaled(Float64Array.from(rows, (row) => source.at(member, row))));
}

/** The degrees of the monomials that a polynomial kernel has as features. Any other kernel parts all unequal rows. */
function degreesOf(kernel: Kernel): number[] | undefined {
  if (kernel.type === "linear") return [1];
  if (kernel.type === "poly") return kernel.coef0 === 0 ? [kernel.degree] : Array.from(range(kernel.degree + 1));
  if (!("kernels" in kernel)) return undefined;
  let degrees = kernel.type === "sum" ? [] : [0];
  for (const part of kernel.kernels) {
    const own = degreesOf(part);
    if (!own) return undefined;
    const added = kernel.type === "sum" ? own.concat(degrees) : degrees.flatMap((d) => own.map((e) => d + e));
    degrees = [...new Set(added)];
  }
  return degrees;
}

/** Those of the given degrees that are not 0 in every row. */
function monomials(source: BuiltInSource, rows: Int32Array, degrees: readonly number[]): Features | undefined {
  const highest = Math.max(...degrees);
  // Only where no degree is missing does a new origin leave the span as it is.
  const columns = scaledColumns(source, rows, new Set([0, ...degrees]).size > highest);
  const features: Features = [];
  let level = [{ values: new Float64Array(rows.length).fill(1), lastColumn: 0 }];
  let work = 0;
  for (let degree = 1; degree <= highest; degree++) {
    const next: typeof level = [];
    for (const { values, lastColumn } of level) {
      for (let column = lastColumn; column < columns.length; column++) {
        work += rows.length;
        if (degree > 1 && work > MOST_VALUES) return undefined;
        const product = values.map((value, k) => value * columns[column][k]);
        if (largestMagnitude(product) === 0) continue;
        next.push({ values: product, lastColumn: column });
        if (degrees.includes(degree)) features.push(degree > 1 ? scaled(product) : product);
      }
    }
    level = next;
  }
  return features;
}

/** The columns that the rows use. */
function scaledColumns(source: BuiltInSource, rows: Int32Array, centre: boolean): Features {
  const { indptr, indices, values } = source.rows;
  const columns = new Map<number, Float64Array>();
  for (const [k, row] of rows.entries()) {
    for (let at = indptr[row]; at < indptr[row + 1]; at++) {
      const column = columns.get(indices[at]) ?? new Float64Array(rows.length);
      column[k] = values[at];
      columns.set(indices[at], column);
    }
  }
  return Array.from(columns, ([position, column]) => {
    const median = centre ? column.toSorted()[column.length >> 1] : 0;
    // The values were rounded before they were centred, so a column far from 0 is known less well than its extent says.
    const given = Math.abs(source.transform.origin[position] + median);
    return scaled(affine(column, 1, -median), (2 * Number.EPSILON * given) / ROUNDING);
  });
}

/** Divided by the largest, or by `least` if that is more. */
function scaled(values: Float64Array, least = 0): Float64Array {
  const largest = Math.max(largestMagnitude(values), least) || 1;
  return values.map((value) => value / largest);
}
