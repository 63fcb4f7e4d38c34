// One against one: a machine for each pair of classes, in the order (0,1), (0,2) … (1,2) …, positive for the later class.

export function pairCount(classes: number): number {
  return (classes * (classes - 1)) / 2;
}

export function pairAt(index: number, classes: number): [number, number] {
  // Counted from the end, the pairs of the last m classes come first.
  const fromEnd = pairCount(classes) - 1 - index;
  const m = Math.floor((1 + Math.sqrt(1 + 8 * fromEnd)) / 2);
  return [classes - 1 - m, classes - 1 - (fromEnd - pairCount(m))];
}

/** Where the pair of two different classes, given in either order, stands among all the pairs. */
export function pairPlace(a: number, b: number, classes: number): number {
  const first = Math.min(a, b);
  return first * classes - (first * (first + 1)) / 2 + Math.abs(a - b) - 1;
}

/** The votes for each class, from one row's decisions. A decision of 0 is for the first class, or the later in a LIBSVM file's `order`. */
export function countVotes(decisions: Float64Array, classes: number, order?: readonly number[]): number[] {
  const votes = new Array<number>(classes).fill(0);
  for (let first = 0, pair = 0; first < classes; first++) {
    let lost = 0;
    for (let second = first + 1; second < classes; second++) {
      const decision = decisions[pair++];
      // A branch on the sign would be mispredicted half the time.
      const vote = +((order && decision === 0 ? order.indexOf(second) - order.indexOf(first) : decision) > 0);
      votes[second] += vote;
      lost += vote;
    }
    votes[first] += classes - first - 1 - lost;
  }
  return votes;
}

/** scikit-learn's score for each class: its votes, plus the sum of its decisions squeezed into (−1/3, 1/3). */
export function votesWithConfidence(decisions: Float64Array, classes: number): number[] {
  const totals = new Float64Array(classes);
  for (let first = 0, pair = 0; first < classes; first++) {
    for (let second = first + 1; second < classes; second++, pair++) {
      totals[first] -= decisions[pair];
      totals[second] += decisions[pair];
    }
  }
  return countVotes(decisions, classes).map((votes, k) => votes + totals[k] / (3 * (Math.abs(totals[k]) + 1)));
}

export function firstLargest(scores: readonly number[], order?: readonly number[]): number {
  let best = order?.[0] ?? 0;
  for (let place = 1; place < scores.length; place++) {
    const k = order ? order[place] : place;
    if (scores[k] > scores[best]) best = k;
  }
  return best;
}

/** The rows of each class, rising. Rows with a negative code belong to none. */
export function rowsByClass(codes: Int32Array, classes: number): Int32Array[] {
  const rows = Array.from({ length: classes }, (): number[] => []);
  for (let row = 0; row < codes.length; row++) rows[codes[row]]?.push(row);
  return rows.map((list) => new Int32Array(list));
}

/** The rows of two classes, rising, with −1 for the first class and +1 for the second. */
export function mergePair(negative: Int32Array, positive: Int32Array): { members: Int32Array; targets: Float64Array } {
  const members = new Int32Array(negative.length + positive.length);
  const targets = new Float64Array(members.length);
  for (let k = 0, n = 0, p = 0; k < members.length; k++) {
    const isNegative = p === positive.length || (n < negative.length && negative[n] < positive[p]);
    members[k] = isNegative ? negative[n++] : positive[p++];
    targets[k] = isNegative ? -1 : 1;
  }
  return { members, targets };
}
