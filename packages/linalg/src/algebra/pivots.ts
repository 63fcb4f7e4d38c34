/** The position of the first entry of the largest magnitude, from `start` on. */
export function largestFrom(values: Float64Array, start: number): number {
  let best = start;
  for (let k = start + 1; k < values.length; k++) if (Math.abs(values[k]) > Math.abs(values[best])) best = k;
  return best;
}

export function swap<Item>(items: { [position: number]: Item }, a: number, b: number): void {
  const first = items[a];
  items[a] = items[b];
  items[b] = first;
}
