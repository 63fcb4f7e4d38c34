import { describe } from "@svm/linalg/internal";
import type { DateOrder, Decimal } from "../data.js";
import type { CsvOptions } from "../options.js";
import { readDate } from "./dates.js";
import { readNumber } from "./numbers.js";
import { chooseDateOrder, chooseDecimal, chooseUnit, type Doubt, type FileEvidence } from "./spelling.js";
import type { Survey, Tally } from "./survey.js";

/** How to read a column's cells. */
export type Plan =
  | { readonly kind: "text" }
  | { readonly kind: "number"; readonly decimal: Decimal; readonly unit: string; readonly isForced: boolean }
  | { readonly kind: "date"; readonly order: DateOrder };

interface Decision {
  readonly plan: Plan;
  readonly doubts: readonly (Doubt | undefined)[];
}

export const TEXT: Plan = { kind: "text" };

/** `isForced`: whether the caller asked for numbers. */
export function planColumn(survey: Survey, isForced: boolean, file: FileEvidence, options: CsvOptions): Decision {
  if (isForced || survey.numbers > survey.dates) return planNumbers(survey, isForced, file, options);
  return survey.dates > 0 ? planDates(survey, file, options) : { plan: TEXT, doubts: [] };
}

function planNumbers(survey: Survey, isForced: boolean, file: FileEvidence, options: CsvOptions): Decision {
  // Among fractions, 007 is only a padded number.
  if (!isForced && survey.codes > 0 && survey.wholes.count === survey.numbers) return { plan: TEXT, doubts: [] };
  const { value: decimal, doubt } = chooseDecimal(survey, file, options);
  const { unit, misfits } = chooseUnit(survey);
  const misspelt = survey.onlyWith[decimal === "." ? "," : "."];
  const strays = [survey.words, misspelt, ...misfits, survey.plainDates, survey.unsureDates];
  strays.push(survey.onlyIn.dmy, survey.onlyIn.mdy);
  const percent = unit === "%" ? survey.units.get(unit) : undefined;
  const share = percent && {
    code: "PERCENT_AS_SHARE",
    line: percent.line,
    cause: `${describe(percent.cell)} was read as ${readNumber(percent.cell)?.[decimal]}. Give later values as shares too, or with their sign.`,
  };
  if (isForced || areFew(strays, survey))
    return { plan: { kind: "number", decimal, unit, isForced }, doubts: [doubt, share] };
  const remedy =
    misspelt.count > survey.words.count
      ? 'Use one decimal mark, and name it (decimal: ",", or --decimal ,; the same with a point).'
      : "To read it as numbers, say so (numbers: [NAME], or --numeric NAME), or name the words that mean no value " +
        "(missing: [WORD], or --missing WORD).";
  return keptAsText(survey, "numbers", strays, remedy);
}

function planDates(survey: Survey, file: FileEvidence, options: CsvOptions): Decision {
  const { value: order, doubt } = chooseDateOrder(survey, file, options);
  const strays = [survey.words, survey.onlyIn[order === "dmy" ? "mdy" : "dmy"], survey.wholes];
  strays.push(...Object.values(survey.onlyWith), ...Object.values(survey.unsureWith));
  if (!areFew(strays, survey)) {
    const remedy =
      'Spell the dates one way and name it (dateOrder: "dmy" or "mdy", or --date-order), or name the words that ' +
      "mean no value (missing: [WORD], or --missing WORD).";
    return keptAsText(survey, "dates", strays, remedy);
  }
  const { count, cell, line } = survey.unsureCenturies;
  const cause = `${describe(cell)} has no century, and was read as ${readDate(cell)?.[order]}. Write years in full.`;
  const century = count > 0 ? { code: "AMBIGUOUS_DATE", line, cause } : undefined;
  return { plan: { kind: "date", order }, doubts: [doubt, century] };
}

function total(tallies: readonly Tally[]): number {
  return tallies.reduce((sum, { count }) => sum + count, 0);
}

/** One cell in twenty, or in a short column up to five cells and a quarter of all. */
function areFew(strays: readonly Tally[], { filled }: Survey): boolean {
  return total(strays) <= Math.max(filled / 20, Math.min(5, filled / 4));
}

function keptAsText(survey: Survey, kind: "numbers" | "dates", strays: readonly Tally[], remedy: string): Decision {
  if (2 * survey[kind] <= survey.filled) return { plan: TEXT, doubts: [] };
  const { cell, line } = strays.reduce((most, tally) => (tally.count > most.count ? tally : most));
  const cause =
    `the column is mostly ${kind}, but was kept as text since ${total(strays)} of its ${survey.filled} values, ` +
    `such as ${describe(cell)}, don't fit. ${remedy}`;
  return { plan: TEXT, doubts: [{ code: "MIXED_COLUMN", line, cause }] };
}
