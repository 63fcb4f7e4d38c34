import { counted, range, remedy, SvmError } from "@svm/linalg";

/** Cuts the rows into periods of about these shares, earliest first. Rows of one time stay together. */
export function periodsOf(rows: Int32Array, times: ArrayLike<number>, shares: readonly number[]): Int32Array[] {
  const sorted = rows.slice().sort((a, b) => times[a] - times[b]);
  const cuts = range(sorted.length).filter((at) => at > 0 && times[sorted[at]] !== times[sorted[at - 1]]);
  if (cuts.length < shares.length - 1)
    throw new SvmError(
      "INVALID_DATA",
      `The rows have ${counted(cuts.length + 1, "different time")}, too few to cut into ${shares.length} periods.`,
      cuts.length > 1 ? [remedy("Use fewer folds", "folds", cuts.length)] : [],
    );
  let start = 0;
  let next = 0;
  let wanted = 0;
  return shares.map((share, period) => {
    wanted += share * sorted.length;
    // Each later period needs a cut of its own.
    const lastCut = cuts.length - (shares.length - 1 - period);
    while (next < lastCut && Math.abs(cuts[next + 1] - wanted) < Math.abs(cuts[next] - wanted)) next++;
    const end = period === shares.length - 1 ? sorted.length : cuts[next++];
    const members = sorted.slice(start, end).sort();
    start = end;
    return members;
  });
}
