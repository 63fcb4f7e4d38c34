import { gather, type Matrix, range, sum } from "@svm/linalg";
import { r2Score } from "../metrics/regression.js";
import { createModel } from "../models/model.js";
import type { AnyState, RuntimeSource } from "../models/state.js";

/** How nearly two models predict alike: on all the rows, which have been through the steps, and on those held out. */
export function agreementOf(
  full: AnyState,
  reduced: AnyState,
  runtime: RuntimeSource,
  rows: Matrix,
  heldOut: Int32Array,
): { agreement: number; heldOutAgreement?: number } {
  const [wanted, found] = [full, reduced].map((state) => createModel({ ...state, steps: [] }, runtime).predict(rows));
  // A multi-label prediction is a list.
  const isSame = wanted.map((value, row) => +(JSON.stringify(value) === JSON.stringify(found[row])));
  const on = (chosen: Int32Array): number =>
    full.kind === "regressor"
      ? r2Score(gather(wanted as number[], chosen), gather(found as number[], chosen))
      : sum(gather(isSame, chosen)) / chosen.length;
  return { agreement: on(range(rows.rows)), ...(heldOut.length > 0 && { heldOutAgreement: on(heldOut) }) };
}
