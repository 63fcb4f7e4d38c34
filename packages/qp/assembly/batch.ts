// Solves small problems from start to end, each on one thread's state. `Batch` in src/backends/backend.ts is the contract.

import { findExtremes, selectSet } from "./select";
import { address, get, put, State } from "./state";
import { combineRows, FUZZ, finish, takeSteps } from "./steps";

@unmanaged
class Batch {
  isDouble!: i32;
  problemCount!: i32;
  variables!: i32;
  largest!: i32;
  valueCount!: i32;
  problems!: usize;
  steps!: usize;
  costs!: usize;
  start!: usize;
  x!: usize;
  products!: usize;
  values!: usize;
  first!: i32;
  tol!: f64;
}

@unmanaged
class Problem {
  firstSize!: i32;
  secondSize!: i32;
  firstBlock!: i32;
  secondBlock!: i32;
  crossBlock!: i32;
  place!: i32;
}

const ROUNDS = 6;

/** Copies row k out of the shared blocks, into the matrix from `at` on. Returns where the next row goes. */
function fetchRow<T>(s: State, values: usize, p: Problem, k: i32, at: i32): i32 {
  const first = p.firstSize;
  const second = p.secondSize;
  const row = address<T>(s.matrix, at);
  if (k < first) {
    memory.copy(row, address<T>(values, p.firstBlock + k * first), first * sizeof<T>());
    const column = address<T>(values, p.crossBlock + k);
    for (let j = 0; j < second; j++) put<T>(row, first + j, get<T>(column, j * first));
  } else {
    memory.copy(row, address<T>(values, p.crossBlock + (k - first) * first), first * sizeof<T>());
    memory.copy(address<T>(row, first), address<T>(values, p.secondBlock + (k - first) * second), second * sizeof<T>());
  }
  put<i32>(s.rowAt, k, at);
  return at + ((first + second + 15) & ~15);
}

/** Returns the least curvature that a step believes. */
function setUp<T>(s: State, batch: Batch, p: Problem): f64 {
  const size = p.firstSize + p.secondSize;
  let largest: f64 = 0;
  for (let k = 0; k < size; k++) {
    const isFirst = k < p.firstSize;
    const cost = get<f64>(batch.costs, p.place + k);
    const own = get<T>(
      batch.values,
      isFirst ? p.firstBlock + k * (p.firstSize + 1) : p.secondBlock + (k - p.firstSize) * (p.secondSize + 1),
    );
    put<f64>(s.lower, k, isFirst ? -cost : 0);
    put<f64>(s.upper, k, isFirst ? 0 : cost);
    put<f64>(s.x, k, get<f64>(batch.start, p.place + k));
    put<i32>(s.active, k, k);
    put<i32>(s.rowAt, k, -1);
    put<T>(s.diagonal, k, own);
    largest = max(largest, abs(<f64>own));
  }
  put<i32>(s.activeStarts, 0, 0);
  put<i32>(s.activeStarts, 1, size);
  s.setSize = size;
  return largest > 0 ? FUZZ * largest : 1;
}

function solve<T>(s: State, batch: Batch, p: Problem): i32 {
  const floor = setUp<T>(s, batch, p);
  const size = s.setSize;
  const maxSteps = 1000 + 20 * size;
  let used = 0;
  let steps = 0;
  for (let round = 0; ; round++) {
    s.movedCount = 0;
    for (let k = 0; k < size; k++) {
      if (get<f64>(s.x, k) === 0) continue;
      if (get<i32>(s.rowAt, k) < 0) used = fetchRow<T>(s, batch.values, p, k, used);
      put<i32>(s.moved, s.movedCount, k);
      put<f64>(s.changes, s.movedCount++, get<f64>(s.x, k));
    }
    combineRows(s);
    let least: f64 = Infinity;
    let most: f64 = -Infinity;
    for (let k = 0; k < size; k++) {
      const product = get<f64>(s.totals, k);
      put<f64>(s.gradient, k, product + (k < p.firstSize ? 1 : -1));
      if (product < least) least = product;
      if (product > most) most = product;
    }
    const violation = findExtremes(s);
    const allowed = most > least ? batch.tol * min(most - least, 1.0) : batch.tol;
    if (violation <= allowed || steps >= maxSteps || round === ROUNDS) break;
    selectSet(s, 0, 0, violation, 1);
    const tolerance = max(0.9 * allowed, 1e-4 * violation);
    for (let k = 0; k >= 0; ) {
      k = takeSteps(s, tolerance, maxSteps - steps, 1, floor);
      if (k >= 0) used = fetchRow<T>(s, batch.values, p, k, used);
    }
    steps += s.steps;
    finish(s);
  }
  memory.copy(address<f64>(batch.x, p.place), s.x, 8 * size);
  memory.copy(address<f64>(batch.products, p.place), s.totals, 8 * size);
  return steps;
}

export function solveBatch(job: usize, s: State, start: i32, end: i32): void {
  const batch = changetype<Batch>(job);
  for (let k = batch.first + start; k < batch.first + end; k++) {
    const problem = changetype<Problem>(batch.problems + k * offsetof<Problem>());
    put<i32>(batch.steps, k, batch.isDouble ? solve<f64>(s, batch, problem) : solve<f32>(s, batch, problem));
  }
}
