// Dates, as days since 1970, in UTC unless they have a zone.

import { describe, oneOf, remedy } from "@svm/linalg";
import { type DateOrder, readDate, readDigitDate, SHORT_MONTH } from "../cells/dates.js";
import { isNamedTime } from "../cells/names.js";
import { textOf } from "../cells/values.js";
import { majority, unanimous } from "../columns/survey.js";
import type { Claim, ColumnType, Doubt, Evidence } from "./column-type.js";

export interface DateFormat {
  readonly dateOrder?: DateOrder;
}

const ISO_DATE = /^(\d{4}-\d\d(?:-(\d\d))?)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;
const DAY_MS = 86_400_000;

export const DATE: ColumnType<"quantity", DateFormat> = {
  gives: "quantity",
  formatRules: { dateOrder: oneOf("dmy", "mdy") },
  read(cell, format) {
    const text = textOf(cell);
    const [, day, dayOfMonth = "1", time = "00:00", zone = "Z"] =
      ISO_DATE.exec(text) ?? ISO_DATE.exec(isoDateOf(text, format) ?? "") ?? [];
    // Some engines take 30 February for a day in March.
    if (new Date(day).getUTCDate() !== Number(dayOfMonth)) return undefined;
    const days = Date.parse(`${day}T${time}${zone}`) / DAY_MS;
    return Number.isNaN(days) ? undefined : days;
  },
  expected({ dateOrder }) {
    const other = { dmy: " or 31/01/2024 (day first)", mdy: " or 01/31/2024 (month first)" };
    return `a date such as 2024-01-31${dateOrder ? other[dateOrder] : " (the order of day and month is not known)"}`;
  },
  inFile: {
    common(surveys) {
      const ofDates = surveys.filter(({ dates, filled }) => 2 * dates > filled);
      return { dateOrder: unanimous(ofDates.map(({ onlyIn }) => majority(onlyIn))) };
    },
    plain: isoDateOf,
    problem: (text, { dateOrder }) =>
      readDate(text)
        ? [`is not a date in the order "${dateOrder}"`, remedy("If the order is wrong, name it", "dateOrder")]
        : ["is not a date"],
    remedies: () => [
      remedy("Write the dates in one order throughout"),
      remedy("Name the order", "dateOrder"),
      remedy("List the words that mean no value", "missing"),
    ],
  },
};

export function claimDate(column: Evidence<DateFormat>): Claim<DateFormat> | undefined {
  if (areDigitDates(column)) return { format: {} };
  const { survey, file, isForced } = column;
  // The survey does not count months such as 2024-01, which are plain as they are.
  const hasMonths = (): boolean => column.values().some((cell) => ISO_DATE.test(textOf(cell)));
  if (!isForced && 2 * survey.dates <= survey.filled && (file || !hasMonths())) return undefined;
  if (!isForced && lacksYears(column)) return undefined;
  const { dateOrder, doubt } = chooseOrder(column);
  const format = { dateOrder };
  const { count, cell, row } = survey.unsureCenturies;
  const cause = `${describe(cell)} has no century, and was read as ${readDate(cell)?.[dateOrder ?? "dmy"]}. Write years in full.`;
  const century = file && count > 0 ? { code: "AMBIGUOUS_DATE", row, cause } : undefined;
  return { format, needed: survey.dates > survey.plainDates.count ? format : {}, doubts: [doubt, century] };
}

/** Only a column's name tells such dates from numbers. A file's reader leaves them numbers, as it finds them. */
export function areDigitDates({ name, values, file }: Evidence<object>): boolean {
  return !file && isNamedTime(name) && values().every((cell) => readDigitDate(textOf(cell)));
}

/** Jan-10 is January 2010, unless its column has codes such as SET-10, or days, which run to the end of a month and no further. */
function lacksYears({ survey, values }: Evidence<DateFormat>): boolean {
  if (!SHORT_MONTH.test(survey.plainDates.cell)) return false;
  const parts = values()
    .map((cell) => SHORT_MONTH.exec(textOf(cell)))
    .filter((found) => found !== null);
  const numbers = parts.map(([, , number]) => Number(number));
  const areDays = numbers.every((number) => number >= 1 && number <= 31) && numbers.some((number) => number >= 28);
  return areDays || new Set(parts.map(([, month]) => month)).size < 3;
}

function isoDateOf(text: string, { dateOrder }: DateFormat): string | undefined {
  const date = readDate(text);
  if (!date) return readDigitDate(text);
  if (dateOrder) return date[dateOrder];
  return date.dmy && date.mdy && date.dmy !== date.mdy && !date.isDotted ? undefined : (date.dmy ?? date.mdy);
}

/** From the option, the column's cells, its earlier format, the other columns, the training file, and convention, in that order. */
function chooseOrder({ survey, given, file }: Evidence<DateFormat>): DateFormat & { doubt?: Doubt } {
  const own = majority(survey.onlyIn);
  if (!file) {
    const isContested = survey.onlyIn.dmy.count > 0 && survey.onlyIn.mdy.count > 0;
    return { dateOrder: given.dateOrder ?? (isContested ? undefined : own) };
  }
  const dotted = survey.areDatesDotted ? "dmy" : undefined;
  const known =
    given.dateOrder ?? own ?? file.earlier.dateOrder ?? dotted ?? file.common.dateOrder ?? file.trained.dateOrder;
  if (known) return { dateOrder: known };
  const dateOrder = file.isEuropean ? "dmy" : "mdy";
  const other = file.isEuropean ? "mdy" : "dmy";
  const { cell, row } = survey.unsureDates;
  const readings = readDate(cell);
  const cause = `${describe(cell)} was read as ${readings?.[dateOrder]}, but the file does not show whether the day or the month comes first.`;
  const remedies = [remedy(`If it is ${readings?.[other]}, say so`, "dateOrder", other)];
  return { dateOrder, doubt: { code: "AMBIGUOUS_DATE", row, cause, remedies } };
}
