import type { GridPoint } from "../selection/grid.js";
import type { Plan } from "../selection/plan.js";
import type { Tuning } from "./options.js";
import type { Learned } from "./plan.js";

/** What either of `trainModel`'s searches gives. */
export interface Found {
  readonly plan: Plan;
  readonly search: Omit<Tuning, "rows" | "isSample">;
  /** For the fits that follow: the best point, and what the search fixed. */
  readonly options: GridPoint;
  readonly learned?: Learned;
  /** By row, the best point's output from the fit that held the row out. */
  outputs(): Promise<readonly unknown[]>;
}
