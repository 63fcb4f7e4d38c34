import type { Rows } from "@svm/features";
import { SvmError } from "@svm/linalg";
import type { Label } from "../multiclass/labels.js";
import { selectRows } from "../selection/split.js";

/** Some or all of the rows that `trainModel` was given. */
export interface Subset {
  readonly X: Rows;
  /** `null` where a row has no target. */
  readonly y: readonly (Label | null)[];
  readonly groups?: readonly Label[];
  /** Each row's place in the whole data. Absent if these are all the rows. */
  readonly indices?: readonly number[];
  /** The line of each row of the whole data. */
  readonly lines?: readonly number[];
}

export function subsetOf({ X, y, groups, indices, lines }: Subset, chosen: readonly number[]): Subset {
  const pick = <Value>(values: readonly Value[]): Value[] => chosen.map((row) => values[row]);
  return {
    X: selectRows(X, chosen),
    y: pick(y),
    groups: groups && pick(groups),
    indices: indices ? pick(indices) : chosen,
    lines,
  };
}

/** An error about a row of the subset, changed to name its line in the file, or else its row in the whole data. */
export function located({ indices, lines }: Subset, error: unknown): unknown {
  const found = error instanceof SvmError && /^([Xy], (?:row|index)) (\d+)/.exec(error.finding);
  if (!found) return error;
  const row = indices?.[Number(found[2])] ?? Number(found[2]);
  const line = lines?.[row];
  const place = line === undefined ? `${found[1]} ${row}` : `line ${line}`;
  return new SvmError(error.code, place + error.finding.slice(found[0].length), { ...error, row, line });
}
