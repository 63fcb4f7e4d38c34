// How `trainModel` spends a budget of time: how many rows each stage gets, and when the search must end.

/** The search's share of the time that is left when it starts. */
const SEARCH_SHARE = 0.4;
/** The fits aim at this share of what is left, since their time is only an estimate. */
const FIT_SHARE = 0.7;
/** For each second of the budget. More rows than this could not be checked and encoded in a fifth of it. */
const ROWS_READ = 2500;
const LEAST_ROWS_READ = 10_000;
/** Of rows² × (columns + 20), for each second. The search's first fits then take about a fifth of its time. */
const SEARCH_WORK = 2e8;
/** The first fit that is timed has this many rows, and each has twice as many until one takes this share of the time. */
const PROBE_ROWS = 1000;
const PROBE_SHARE = 0.03;

/** A linear model can use many more. */
export function rowsToRead(seconds: number, isLinear: boolean): number {
  return Math.max(Math.round(seconds * ROWS_READ * (isLinear ? 3 : 1)), LEAST_ROWS_READ);
}

export class Budget {
  readonly #end: number;

  constructor(seconds: number) {
    this.#end = performance.now() + 1000 * seconds;
  }

  /** In seconds. */
  get left(): number {
    return Math.max((this.#end - performance.now()) / 1000, 0);
  }

  rowsToSearch(columns: number): number {
    return Math.max(Math.round(Math.sqrt((this.left * SEARCH_WORK) / (columns + 20))), 500);
  }

  /** Starts the search's clock. The function says when its time is up. */
  startSearch(): () => boolean {
    const rest = (1 - SEARCH_SHARE) * this.left;
    return () => this.left <= rest;
  }

  /**
   * Times the fit that `probe` prepares, on ever more rows. The result gives the most rows that each of so many fits has time for.
   * A fit's time is taken to grow with its rows to the given power.
   */
  async rowsToFit(
    wanted: number,
    power: number,
    probe: (rows: number) => () => Promise<unknown>,
  ): Promise<(fits: number) => number> {
    let affordable = (_fits: number): number => wanted;
    for (let rows = PROBE_ROWS; rows < wanted; rows *= 2) {
      const fit = probe(rows);
      const before = performance.now();
      await fit();
      const seconds = (performance.now() - before) / 1000;
      const allowed = FIT_SHARE * this.left;
      affordable = (fits) => Math.max(Math.floor(rows * (allowed / fits / seconds) ** (1 / power)), PROBE_ROWS);
      // A small fit's time is mostly overhead, so it says little of a large one's.
      const share = rows < 4 * PROBE_ROWS ? 4 * PROBE_SHARE : PROBE_SHARE;
      if (affordable(2) >= wanted || seconds > share * this.left) break;
    }
    return affordable;
  }
}
