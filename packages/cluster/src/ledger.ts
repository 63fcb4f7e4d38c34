import type { FitOutcome, Search } from "@svm/core/internal";
import type { SvmErrorCode } from "@svm/linalg";
import { readOutcomes } from "./checks.js";
import type { Parcel } from "./parcel.js";
import { idOf, type Order, taskText } from "./protocol.js";

interface Entry {
  readonly order: Order;
  /** A grid may hold a point twice, and such tasks are one job. */
  readonly indices: number[];
  readonly fits: number;
  readonly heldOut: number;
  fitsSeen: number;
}

/** The jobs that a search still waits for, by id. However often news of one comes, the search hears it once. */
export class Ledger {
  readonly #entries = new Map<string, Entry>();
  readonly #search: Search;

  constructor(search: Search, { hash, parts }: Parcel, keepMs: number) {
    this.#search = search;
    const foldSizes = new Map<number, number>();
    for (const fold of search.data.foldOf) foldSizes.set(fold, (foldSizes.get(fold) ?? 0) + 1);
    for (const [index, task] of search.tasks.entries()) {
      const order = { dataHash: hash, dataParts: parts.length, task: taskText(task), keepMs };
      const id = idOf(order);
      const [fits, heldOut] = [task.path?.length ?? 1, foldSizes.get(task.fold) ?? 0];
      const entry: Entry = this.#entries.get(id) ?? { order, indices: [], fits, heldOut, fitsSeen: 0 };
      entry.indices.push(index);
      this.#entries.set(id, entry);
    }
  }

  get size(): number {
    return this.#entries.size;
  }

  has(id: string): boolean {
    return this.#entries.has(id);
  }

  /** At most `count`, in the search's order. */
  first(count: number): { id: string; order: Order }[] {
    const jobs: { id: string; order: Order }[] = [];
    for (const [id, { order }] of this.#entries) if (jobs.push({ id, order }) === count) break;
    return jobs;
  }

  /** A job that is run again counts its fits from the start, and those are no news. */
  advance(id: string, fitsDone: number): void {
    const entry = this.#entries.get(id);
    for (; entry && entry.fitsSeen < Math.min(fitsDone, entry.fits); entry.fitsSeen++)
      for (const index of entry.indices) this.#search.onFit(index);
  }

  /** Passes a result on, and returns it. A damaged one is `undefined`, and leaves its job open. */
  settle(id: string, result: Buffer): readonly FitOutcome[] | undefined {
    const entry = this.#entries.get(id);
    if (!entry) return [];
    const outcomes = readOutcomes(result, entry.fits, entry.heldOut);
    if (outcomes) this.#close(id, entry, outcomes);
    return outcomes;
  }

  /** Makes each of a job's fits a failed point. */
  fail(id: string, code: SvmErrorCode, message: string): void {
    const entry = this.#entries.get(id);
    if (entry) this.#close(id, entry, new Array<FitOutcome>(entry.fits).fill({ error: { code, message } }));
  }

  #close(id: string, { indices }: Entry, outcomes: readonly FitOutcome[]): void {
    this.#entries.delete(id);
    for (const index of indices) this.#search.onResult(index, outcomes);
  }
}
