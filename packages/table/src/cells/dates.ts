import { monthOf } from "./months.js";

/** Whether a date such as 01/02/2024 has the day or the month first. */
export type DateOrder = "dmy" | "mdy";

/** A cell as ISO 8601 text under each order of day and month, where that is a real date. */
export type DateReadings = Readonly<Record<DateOrder, string | undefined>> & {
  /** Every country that writes dates with dots puts the day first. */
  readonly isDotted: boolean;
  /** A two-digit year that could well be in the other century. */
  readonly hasUnsureCentury: boolean;
  /** A month, a quarter or a week, which stands for its first day. */
  readonly isPeriod: boolean;
};

const LONGEST_DATE = 64;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME = /(?:t|,? )(\d\d?):(\d\d)(?::(\d\d)([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt)? ?(?:([+-]\d\d):?(\d\d)?)?$/;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?|[a-z]+)\2(\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]+)\.?,?[-/ ]?(\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^([a-z]+)\.?[-/ ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(\d{4}|\d\d)$/;
/** Excel's way to write a month. */
export const SHORT_MONTH = /^(\p{L}+)\.?(?:[-/ ]| ?['’])(\d\d)$/u;
const MONTHS = [
  /^(?<month>[a-z]+)\.?(?:, ?|[-/ ])?(?<year>[12]\d{3})$/,
  /^(?<year>[12]\d{3})[-/ ]?(?<month>[a-z]+)$/,
  /^(?<month>\d\d?)[-/](?<year>(?:19|20)\d\d)$/,
  /^(?<year>(?:19|20)\d\d)(?:\/|[- ]?m)(?<month>\d\d?)$/,
];
/** Besides Q, a trimestre and a kwartaal. */
const QUARTERS = [
  /^(?<year>[12]\d{3})[-/ ._:]?(?:[qtk]|qtr ?|quarter )(?<quarter>[1-4])$/,
  /^(?:[qtk]|qtr ?|quarter )(?<quarter>[1-4]),?[-/ ._]?(?<year>[12]\d{3})$/,
  /^(?<quarter>[1-4])[qt][-/ ]?(?<year>[12]\d{3})$/,
  /^(?<year>[12]\d{3}) ?[年년] ?第?(?<quarter>[1-4]) ?(?:季度|四半期|분기)$/,
  /^q(?<quarter>[1-4])(?:[-/ ]| ?['’])(?<year>\d\d)$/,
  /^(?<quarter>[1-4])q ?['’]?(?<year>\d\d)$/,
];
const WEEKS = [
  /^(?<year>[12]\d{3})[-/ _]?(?:[ck]?w|wk|week) ?(?<week>\d\d?)(?:-?(?<weekday>[1-7]))?$/,
  /^(?:[ck]?w|wk|week) ?(?<week>\d\d?),?[-/ ](?<year>[12]\d{3})$/,
];
/** pandas writes a week as its first and last day. */
const SPAN = /^(\d{4})-(\d\d)-(\d\d)\/\d{4}-\d\d-\d\d$/;
const EAST_ASIAN = /^(\d{4}) ?[年년] ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일])?$/;
/** As in POSIX: 69 is 1969, and 68 is 2068. */
const FIRST_SHORT_YEAR = 69;

export function readDate(cell: string): DateReadings | undefined {
  if (cell.length < 4 || cell.length > LONGEST_DATE || !/\d\d/.test(cell)) return undefined;
  const plain = cell
    .toLowerCase()
    .replace(/[äéûç]/g, (letter) => letter.normalize("NFD")[0])
    .replace(/\s+/g, " ")
    .replaceAll(" de ", " ")
    .replace(WEEKDAY, "");
  const clock = TIME.exec(plain);
  const time = clock ? isoTime(clock) : "";
  const date = clock ? plain.slice(0, clock.index) : plain;
  const ofDay = fieldsOf(date);
  const fields = ofDay ?? periodOf(date);
  if (time === undefined || fields === undefined) return undefined;
  const { year, month, day, mark } = fields;
  const dmy = isoDate(year, month, day);
  const mdy = mark === undefined ? dmy : isoDate(year, day, month);
  if (dmy === undefined && mdy === undefined) return undefined;
  return {
    dmy: dmy && dmy + time,
    mdy: mdy && mdy + time,
    isDotted: mark?.[0] === ".",
    isPeriod: ofDay === undefined,
    hasUnsureCentury: year.length === 2 && Number(year) >= 30 && Number(year) < FIRST_SHORT_YEAR,
  };
}

/** 20240131, or the seconds or milliseconds since 1970 of a day from 2001 on, as ISO 8601 text. These are numbers too. */
export function readDigitDate(text: string): string | undefined {
  const [, year, month, day] = /^((?:19|20)\d\d)(\d\d)(\d\d)$/.exec(text) ?? [];
  if (year) return isoDate(year, month, day);
  if (!/^[12]\d{9}(\d{3}|\.\d+)?$/.test(text)) return undefined;
  return new Date(Number(text) * (Number(text) < 1e10 ? 1000 : 1)).toISOString();
}

interface Fields {
  readonly year: string;
  readonly month: string;
  readonly day: string;
  /** What stands between the day and the month, where they could be the other way round. */
  readonly mark?: string;
}

function fieldsOf(date: string): Fields | undefined {
  let found = YEAR_FIRST.exec(date);
  if (found) return { year: found[1], month: found[3], day: found[4] };
  found = YEAR_LAST.exec(date);
  if (found) {
    const isVersion = found[2] === "." && found[4].length === 2 && date.length < 8;
    return isVersion ? undefined : { year: found[4], month: found[3], day: found[1], mark: found[2] };
  }
  found = DAY_THEN_NAME.exec(date);
  if (found && monthOf(found[2])) return { year: found[3], month: found[2], day: found[1] };
  found = NAME_THEN_DAY.exec(date);
  return found && monthOf(found[1]) ? { year: found[3], month: found[1], day: found[2] } : undefined;
}

function periodOf(text: string): Fields | undefined {
  const partsIn = (forms: readonly RegExp[]): Record<string, string> | undefined =>
    forms.find((form) => form.test(text))?.exec(text)?.groups;
  let found = EAST_ASIAN.exec(text) ?? SPAN.exec(text);
  if (found) return { year: found[1], month: found[2], day: found[3] ?? "1" };
  found = SHORT_MONTH.exec(text);
  if (found) return { year: found[2], month: found[1], day: "1" };
  let parts = partsIn(MONTHS);
  if (parts) return { year: parts.year, month: parts.month, day: "1" };
  parts = partsIn(QUARTERS);
  if (parts) return { year: parts.year, month: String(3 * Number(parts.quarter) - 2), day: "1" };
  parts = partsIn(WEEKS);
  return parts && dayOfWeek(Number(parts.year), Number(parts.week), Number(parts.weekday ?? 1));
}

/** In ISO 8601, weeks start on Monday, and week 1 holds 4 January. `strftime` also counts a week 0, and a 53rd in any year. */
function dayOfWeek(year: number, week: number, weekday: number): Fields | undefined {
  if (week > 53) return undefined;
  const firstMonday = 4 - ((new Date(Date.UTC(year, 0, 4)).getUTCDay() + 6) % 7);
  const date = new Date(Date.UTC(year, 0, firstMonday + 7 * (week - 1) + weekday - 1));
  return { year: `${date.getUTCFullYear()}`, month: `${date.getUTCMonth() + 1}`, day: `${date.getUTCDate()}` };
}

function isoDate(yearText: string, monthText: string, day: string): string | undefined {
  const century = Number(yearText) < FIRST_SHORT_YEAR ? 2000 : 1900;
  const year = Number(yearText) + (yearText.length > 2 ? 0 : century);
  const month = monthText.length < 3 ? Number(monthText) : monthOf(monthText);
  // A day that the month lacks spills into another month.
  if (new Date(Date.UTC(year, month - 1, Number(day))).getUTCMonth() !== month - 1) return undefined;
  return `${padded(year, 4)}-${padded(month, 2)}-${padded(day, 2)}`;
}

function isoTime(clock: RegExpExecArray): string | undefined {
  const [, hours, minutes, seconds = "00", fraction = "", half, utc, zoneHours, zoneMinutes = "00"] = clock;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  if (Math.abs(Number(zoneHours)) > 23 || Number(zoneMinutes) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : hours;
  const named = utc ? "Z" : "";
  const zone = zoneHours ? `${zoneHours}:${zoneMinutes}` : named;
  return `T${padded(hour, 2)}:${minutes}:${seconds}${fraction.replace(",", ".")}${zone}`;
}

function padded(value: number | string, length: number): string {
  return String(value).padStart(length, "0");
}
