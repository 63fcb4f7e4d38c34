import type { RuntimeSource } from "@svm/kernels/internal";
import { gather, type Matrix, range, sum } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { r2Score } from "@svm/metrics";
import type { Counts } from "@svm/metrics/internal";
import { countLabels, scoresOf } from "@svm/metrics/internal";
import { createModel } from "../models/model.js";
import type { ModelState } from "../state/state.js";

interface Agreement {
  readonly agreement: number;
  readonly heldOutAgreement?: number;
  /** With the full model's predictions as the truth. Empty for a regression. */
  readonly labels: readonly (readonly [Label, Counts])[];
}

/** How nearly two models predict alike: on all the rows, which have been through the steps, and on those held out. */
export function agreementOf(
  full: ModelState,
  reduced: ModelState,
  runtime: RuntimeSource,
  rows: Matrix,
  heldOut: Int32Array,
): Agreement {
  const [wanted, found] = [full, reduced].map((state) => createModel({ ...state, steps: [] }, runtime).predict(rows));
  // A multi-label prediction is a list.
  const isSame = wanted.map((value, row) => +(JSON.stringify(value) === JSON.stringify(found[row])));
  const on = (chosen: Int32Array): number =>
    full.kind === "regressor"
      ? r2Score(gather(wanted as number[], chosen), gather(found as number[], chosen))
      : sum(gather(isSame, chosen)) / chosen.length;
  const asSets = (predictions: typeof wanted): Label[][] => predictions.map((labels) => [labels].flat());
  return {
    agreement: on(range(rows.rows)),
    ...(heldOut.length > 0 && { heldOutAgreement: on(heldOut) }),
    labels: full.kind === "regressor" ? [] : [...countLabels(asSets(wanted), asSets(found)).byLabel],
  };
}

const LOW_AGREEMENT = 0.95;
/** A label's F1 against the full model is low under this, if the two differ on enough rows to tell. */
const LOW_F1 = 0.8;
const FEWEST_DIFFERENCES = 3;

/** Ends the sentence "The reduced model …". A rare label can be lost with hardly any change in the share of all rows. */
export function shortfallOf({ agreement, heldOutAgreement = agreement, labels }: Agreement): string | undefined {
  if (heldOutAgreement < LOW_AGREEMENT)
    return labels.length === 0
      ? `has an R² of only ${heldOutAgreement.toFixed(3)} against the full one`
      : `predicts as the full one does on only ${(100 * heldOutAgreement).toFixed(1)}% of the rows`;
  const [worst] = labels
    .map(([label, counts]) => ({ label, ...counts, f1: scoresOf(counts).f1 }))
    .filter(({ support, taken, right, f1 }) => support + taken - 2 * right >= FEWEST_DIFFERENCES && f1 < LOW_F1)
    .sort((a, b) => a.f1 - b.f1);
  return (
    worst &&
    `predicts ${JSON.stringify(worst.label)} for ${worst.right} of the ${worst.support} rows where the full one does, and for ${worst.taken - worst.right} others`
  );
}
