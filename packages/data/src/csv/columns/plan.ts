import { type DateOrder, type Decimal, describe, type Remedy, remedy } from "@svm/linalg";
import { fitsUnit, readDate, readNumber } from "@svm/linalg/internal";
import {
  type Ambiguity,
  type ColumnOptions,
  chooseDateOrder,
  chooseDecimal,
  chooseUnit,
  type FileEvidence,
} from "./spelling.js";
import type { Survey, Tally } from "./survey.js";

/** How to read a column's cells. */
export type Plan =
  | { readonly kind: "text" }
  | { readonly kind: "number"; readonly decimal: Decimal; readonly unit: string; readonly isForced: boolean }
  | { readonly kind: "date"; readonly order: DateOrder };

interface Decision {
  readonly plan: Plan;
  readonly ambiguities: readonly (Ambiguity | undefined)[];
}

export const TEXT: Plan = { kind: "text" };
const LIST_MISSING: Remedy = { advice: "List the words that mean no value", option: "missing" };

export function planColumn(survey: Survey, file: FileEvidence, options: ColumnOptions): Decision {
  const measured = planMeasures(survey, file, options);
  if (measured) return measured;
  if (options.isForced || survey.numbers > survey.dates) return planNumbers(survey, file, options);
  return survey.dates > 0 ? planDates(survey, file, options) : { plan: TEXT, ambiguities: [] };
}

/** Most cells have one unit of measure, and at most one in twenty has another or is no number. */
function planMeasures(survey: Survey, file: FileEvidence, options: ColumnOptions): Decision | undefined {
  const { measures, filled, numbers } = survey;
  if (!measures) return undefined;
  const { isForced, format } = options;
  const { unit } = chooseUnit(measures);
  const count = measures.units.get(unit)?.count ?? 0;
  const misfits = filled - count - (fitsUnit("", unit) ? numbers : 0);
  if (2 * count <= filled || (misfits > filled / 20 && !isForced)) return undefined;
  const { value: decimal, ambiguity } = chooseDecimal(measures, file, options);
  return { plan: { kind: "number", decimal, unit: format.unit || unit, isForced }, ambiguities: [ambiguity] };
}

function planNumbers(survey: Survey, file: FileEvidence, options: ColumnOptions): Decision {
  const { isForced, format } = options;
  // Among fractions, 007 is only a padded number.
  if (!isForced && survey.codes > 0 && survey.wholes.count === survey.numbers) return { plan: TEXT, ambiguities: [] };
  const { value: decimal, ambiguity } = chooseDecimal(survey, file, options);
  const { unit: found, misfits } = chooseUnit(survey);
  // A later file may write the percentages as fractions.
  const unit = format.unit && (format.unit !== "%" || found !== "") ? format.unit : found;
  const misspelt = survey.onlyWith[decimal === "." ? "," : "."];
  const strays = [survey.words, misspelt, ...misfits, survey.plainDates, survey.unsureDates];
  strays.push(survey.onlyIn.dmy, survey.onlyIn.mdy);
  const percent = unit === "%" ? survey.units.get(unit) : undefined;
  const share = percent && {
    code: "PERCENT_AS_SHARE",
    line: percent.line,
    cause: `${describe(percent.cell)} was read as ${readNumber(percent.cell)?.[decimal]}. Write later values as fractions too, or with a percent sign.`,
  };
  const twins = isForced ? undefined : survey.twins;
  const merger = twins && {
    code: "SAME_NUMBER",
    line: twins.line,
    cause: `${describe(twins.short)} and ${describe(twins.long)} were read as one number.`,
    remedies: [remedy("If they are two labels, read the column as text", "text")],
  };
  if (isForced || areFew(strays, survey))
    return { plan: { kind: "number", decimal, unit, isForced }, ambiguities: [ambiguity, share, merger] };
  const remedies =
    misspelt.count > survey.words.count
      ? [remedy("Use one decimal mark throughout"), remedy("Name the mark", "decimal")]
      : [remedy("To read it as numbers, say so", "numbers"), LIST_MISSING];
  return keptAsText(survey, "numbers", strays, remedies);
}

function planDates(survey: Survey, file: FileEvidence, options: ColumnOptions): Decision {
  const { value: order, ambiguity } = chooseDateOrder(survey, file, options);
  const strays = [survey.words, survey.onlyIn[order === "dmy" ? "mdy" : "dmy"], survey.wholes];
  strays.push(...Object.values(survey.onlyWith), ...Object.values(survey.unsureWith));
  if (!areFew(strays, survey)) {
    const remedies = [
      remedy("Write the dates in one order throughout"),
      remedy("Name the order", "dateOrder"),
      LIST_MISSING,
    ];
    return keptAsText(survey, "dates", strays, remedies);
  }
  const { count, cell, line } = survey.unsureCenturies;
  const cause = `${describe(cell)} has no century, and was read as ${readDate(cell)?.[order]}. Write years in full.`;
  const century = count > 0 ? { code: "AMBIGUOUS_DATE", line, cause } : undefined;
  return { plan: { kind: "date", order }, ambiguities: [ambiguity, century] };
}

function total(tallies: readonly Tally[]): number {
  return tallies.reduce((sum, { count }) => sum + count, 0);
}

/** One cell in twenty, or in a short column up to five cells and a quarter of all. */
function areFew(strays: readonly Tally[], { filled }: Survey): boolean {
  return total(strays) <= Math.max(filled / 20, Math.min(5, filled / 4));
}

function keptAsText(survey: Survey, kind: "numbers" | "dates", strays: readonly Tally[], remedies: Remedy[]): Decision {
  if (2 * survey[kind] <= survey.filled) return { plan: TEXT, ambiguities: [] };
  const { cell, line } = strays.reduce((most, tally) => (tally.count > most.count ? tally : most));
  const cause =
    `the column is mostly ${kind}, but was kept as text since ${total(strays)} of its ${survey.filled} values, ` +
    `such as ${describe(cell)}, don't fit.`;
  return { plan: TEXT, ambiguities: [{ code: "MIXED_COLUMN", line, cause, remedies }] };
}
