// A date's place in the day, the week and the year. Each is a point on a circle, so that Sunday lies next to Monday.

import type { Cycle } from "../table-columns.js";

export const CYCLE_DAYS: Readonly<Record<Cycle, number>> = { day: 1, week: 7, year: 365.2425 };

/** At this radius two dates lie about as far apart as two categories do. */
export const CYCLE_RADIUS = 0.5;
/** A cycle that was seen only once cannot be told from a trend. */
const LEAST_TURNS = 1.5;

/** The cycles that these dates, in days, go round, and in which they have more than one place. */
export function learnCycles(days: readonly number[], [first, last]: readonly number[]): Cycle[] {
  const differIn = (placeOf: (day: number) => number): boolean => days.some((day) => placeOf(day) !== placeOf(days[0]));
  const months = new Set(days.map((day) => Math.floor((day / CYCLE_DAYS.year) * 12)));
  const varies = {
    day: differIn((day) => Math.round((day - Math.floor(day)) * 1440)),
    // The weekday of a monthly figure means nothing.
    week: differIn((day) => Math.floor(day - 7 * Math.floor(day / 7))) && new Set(days).size > 2 * months.size,
    year: differIn((day) => new Date(day * 86_400_000).getUTCMonth()),
  };
  const cycles = Object.keys(CYCLE_DAYS) as Cycle[];
  return cycles.filter((cycle) => varies[cycle] && last - first >= LEAST_TURNS * CYCLE_DAYS[cycle]);
}
