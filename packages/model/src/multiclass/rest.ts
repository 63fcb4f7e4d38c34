// One against the rest: a linear model has a machine for each class, or a single one for two classes.

export function restCount(classes: number): number {
  return classes === 2 ? 1 : classes;
}

/** The class for which machine `index` is positive. */
export function positiveClass(index: number, classes: number): number {
  return classes === 2 ? 1 : index;
}

/** +1 for the rows of the machine's class, and −1 for all others. */
export function restTargets(classRows: readonly Int32Array[], index: number, rows: number): Float64Array {
  const targets = new Float64Array(rows).fill(-1);
  const own = classRows[positiveClass(index, classRows.length)];
  for (let k = 0; k < own.length; k++) targets[own[k]] = 1;
  return targets;
}

/** From each class's log-odds against the rest to probabilities that add up to 1. It works in logarithms, since all may be tiny. */
export function restProbabilities(logOdds: Float64Array): number[] {
  const logs = Array.from(logOdds, (z) => Math.min(z, 0) - Math.log1p(Math.exp(-Math.abs(z))));
  const most = Math.max(...logs);
  const odds = logs.map((value) => Math.exp(value - most));
  const total = odds.reduce((sum, value) => sum + value);
  return odds.map((value) => value / total);
}
