import { gather, type Matrix, range, sum } from "@svm/linalg";
import { r2Score } from "../metrics/regression.js";
import { createModel } from "../models/model.js";
import type { AnyState, RuntimeSource } from "../models/state.js";
import type { LabelSet } from "../multiclass/label-sets.js";
import type { Label } from "../multiclass/labels.js";

/** For one label, the rows for which the full model predicts it, the reduced one does, and both do. */
interface LabelCounts {
  readonly label: Label;
  full: number;
  reduced: number;
  both: number;
}

interface Agreement {
  readonly agreement: number;
  readonly heldOutAgreement?: number;
  /** Empty for a regression. */
  readonly labels: readonly LabelCounts[];
}

/** How nearly two models predict alike: on all the rows, which have been through the steps, and on those held out. */
export function agreementOf(
  full: AnyState,
  reduced: AnyState,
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
  return {
    agreement: on(range(rows.rows)),
    ...(heldOut.length > 0 && { heldOutAgreement: on(heldOut) }),
    labels: full.kind === "regressor" ? [] : countLabels(wanted, found),
  };
}

function countLabels(wanted: readonly (Label | LabelSet)[], found: readonly (Label | LabelSet)[]): LabelCounts[] {
  const counts = new Map<Label, LabelCounts>();
  for (const row of wanted.keys()) {
    const [full, reduced] = [wanted[row], found[row]].map((labels) => [labels].flat());
    for (const label of new Set([...full, ...reduced])) {
      const own = counts.get(label) ?? { label, full: 0, reduced: 0, both: 0 };
      own.full += +full.includes(label);
      own.reduced += +reduced.includes(label);
      own.both += +(full.includes(label) && reduced.includes(label));
      counts.set(label, own);
    }
  }
  return [...counts.values()];
}

const LOW_AGREEMENT = 0.95;
/** A label's F1 against the full model is low under this, if the two differ on enough rows to tell. */
const [LOW_F1, FEWEST_DIFFERENCES] = [0.8, 3];

/** Ends the sentence "The reduced model …". A rare label can be lost with hardly any change in the share of all rows. */
export function shortfallOf({ agreement, heldOutAgreement = agreement, labels }: Agreement): string | undefined {
  if (heldOutAgreement < LOW_AGREEMENT)
    return labels.length === 0
      ? `has an R² of only ${heldOutAgreement.toFixed(3)} against the full one`
      : `predicts as the full one does on only ${(100 * heldOutAgreement).toFixed(1)}% of the rows`;
  const f1 = ({ full, reduced, both }: LabelCounts): number => (2 * both) / (full + reduced);
  const [worst] = labels
    .filter((own) => own.full + own.reduced - 2 * own.both >= FEWEST_DIFFERENCES && f1(own) < LOW_F1)
    .sort((a, b) => f1(a) - f1(b));
  return (
    worst &&
    `predicts ${JSON.stringify(worst.label)} for ${worst.both} of the ${worst.full} rows where the full one does, and for ${worst.reduced - worst.both} others`
  );
}
