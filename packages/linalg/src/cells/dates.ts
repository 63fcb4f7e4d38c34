/** Whether a date such as 01/02/2024 has the day or the month first. */
export type DateOrder = "dmy" | "mdy";

/** A cell as ISO 8601 text under each order of day and month, where that is a real date. */
export type DateReadings = Readonly<Record<DateOrder, string | undefined>> & {
  /** Every country that writes dates with dots puts the day first. */
  readonly isDotted: boolean;
  /** A two-digit year that could well be in the other century. */
  readonly hasUnsureCentury: boolean;
};

const LONGEST_DATE = 64;
const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME = /(?:t|,? )(\d\d?):(\d\d)(?::(\d\d)([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt)? ?(?:([+-]\d\d):?(\d\d)?)?$/;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?|[a-z]+)\2(\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]+)\.?,?[-/ ]?(\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^([a-z]+)\.?[-/ ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(\d{4}|\d\d)$/;
/** As in POSIX: 69 is 1969, and 68 is 2068. */
const FIRST_SHORT_YEAR = 69;

export function readDate(cell: string): DateReadings | undefined {
  if (cell.length < 6 || cell.length > LONGEST_DATE || !/\d\d/.test(cell)) return undefined;
  const plain = cell.toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "");
  const clock = TIME.exec(plain);
  const time = clock ? isoTime(clock) : "";
  const fields = fieldsOf(clock ? plain.slice(0, clock.index) : plain);
  if (time === undefined || fields === undefined) return undefined;
  const { year, month, day, mark } = fields;
  const dmy = isoDate(year, month, day);
  const mdy = mark === undefined ? dmy : isoDate(year, day, month);
  if (dmy === undefined && mdy === undefined) return undefined;
  return {
    dmy: dmy && dmy + time,
    mdy: mdy && mdy + time,
    isDotted: mark?.[0] === ".",
    hasUnsureCentury: year.length === 2 && Number(year) >= 30 && Number(year) < FIRST_SHORT_YEAR,
  };
}

/** `mark` is what stands between the day and the month, where they could be the other way round. */
function fieldsOf(date: string): { year: string; month: string; day: string; mark?: string } | undefined {
  let found = YEAR_FIRST.exec(date);
  if (found) return { year: found[1], month: found[3], day: found[4] };
  found = YEAR_LAST.exec(date);
  if (found) {
    const isVersion = found[2] === "." && found[4].length === 2 && date.length < 8;
    return isVersion ? undefined : { year: found[4], month: found[3], day: found[1], mark: found[2] };
  }
  found = DAY_THEN_NAME.exec(date);
  if (found) return { year: found[3], month: found[2], day: found[1] };
  found = NAME_THEN_DAY.exec(date);
  return found ? { year: found[3], month: found[1], day: found[2] } : undefined;
}

function isoDate(yearText: string, monthText: string, day: string): string | undefined {
  const year = Number(yearText) + (yearText.length > 2 ? 0 : Number(yearText) < FIRST_SHORT_YEAR ? 2000 : 1900);
  const month = monthText.length < 3 ? Number(monthText) : MONTHS.findIndex((name) => name.startsWith(monthText)) + 1;
  // A day that the month lacks spills into another month.
  if (new Date(Date.UTC(year, month - 1, Number(day))).getUTCMonth() !== month - 1) return undefined;
  return `${padded(year, 4)}-${padded(month, 2)}-${padded(day, 2)}`;
}

function isoTime(clock: RegExpExecArray): string | undefined {
  const [, hours, minutes, seconds = "00", fraction = "", half, utc, zoneHours, zoneMinutes = "00"] = clock;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  if (Math.abs(Number(zoneHours)) > 23 || Number(zoneMinutes) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : hours;
  const zone = zoneHours ? `${zoneHours}:${zoneMinutes}` : utc ? "Z" : "";
  return `T${padded(hour, 2)}:${minutes}:${seconds}${fraction.replace(",", ".")}${zone}`;
}

function padded(value: number | string, length: number): string {
  return String(value).padStart(length, "0");
}
