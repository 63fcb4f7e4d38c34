// The header that src/backends/state.ts writes, which also says what each array holds.

@unmanaged
export class State {
  isDouble!: i32;
  variables!: i32;
  groups!: i32;
  capacity!: i32;
  matrixLength!: i32;
  setSize!: i32;
  segments!: i32;
  recentCount!: i32;
  movedCount!: i32;
  settled!: i32;
  worstRising!: i32;
  worstFalling!: i32;
  steps!: i32;
  turn!: i32;
  idle!: i32;
  x!: usize;
  gradient!: usize;
  lower!: usize;
  upper!: usize;
  totals!: usize;
  places!: usize;
  active!: usize;
  activeStarts!: usize;
  leastRising!: usize;
  mostFalling!: usize;
  marks!: usize;
  scratch!: usize;
  histogram!: usize;
  recent!: usize;
  set!: usize;
  segmentStarts!: usize;
  rowAt!: usize;
  moved!: usize;
  changes!: usize;
  setX!: usize;
  slopes!: usize;
  riseBars!: usize;
  fallBars!: usize;
  diagonal!: usize;
  matrix!: usize;
}

export function address<T>(array: usize, index: i32): usize {
  return array + <usize>index * sizeof<T>();
}

export function get<T>(array: usize, index: i32): T {
  return load<T>(array + <usize>index * sizeof<T>());
}

export function put<T>(array: usize, index: i32, value: T): void {
  store<T>(array + <usize>index * sizeof<T>(), value);
}
