// What a workbook's number means depends on its number format (ECMA-376, part 1, sections 18.8.30 and 18.17.4).

import { readMeasure, readNumber } from "@svm/table/internal";

const DAY_MS = 86_400_000;
/** Day 0 of each date system. The first one counts 29 February 1900, which never was, so its earlier days are one off. */
const EPOCHS = { "1900": Date.UTC(1899, 11, 30), "1904": Date.UTC(1904, 0, 1) };
const FALSE_LEAP_DAY = 60;
/** A number that shows only its clock time is a duration below this many days, and above it a date. */
const LONGEST_DURATION = 1000;

export type DateSystem = "1900" | "1904";

/** The library is told that every workbook counts from 1904, since only there a date gives its number back. */
export function serialOf(date: Date): number {
  return (date.getTime() - EPOCHS[1904]) / DAY_MS;
}

/** A date as ISO 8601 text, a time or a duration as 26:30:00, a code with its leading zeros, and any other number as it is. */
export function formatted(value: number, format: string, system: DateSystem): string | number {
  if (/^00+$/.test(format) && Number.isInteger(value) && value >= 0) return String(value).padStart(format.length, "0");
  // Literal text, padding, colours, conditions and currencies say nothing of the value.
  const codes = format.replace(/"[^"]*"|[\\_*].|\[(?!(h+|m+|s+)\])[^\]]*\]|general|standard/gi, "");
  if (!/[ymdhs]/i.test(codes)) return value;
  const isClock = !/[yd]|mmm/i.test(codes) && Math.abs(value) < LONGEST_DURATION;
  const isDayless = value < 1 && system === "1900";
  return codes.includes("[") || isClock || isDayless ? durationText(value) : dateText(value, system);
}

function dateText(serial: number, system: DateSystem): string | number {
  const days = system === "1900" && serial < FALSE_LEAP_DAY ? serial + 1 : serial;
  const text: string | null = new Date(EPOCHS[system] + Math.round(days * DAY_MS)).toJSON();
  return text?.replace(/(T00:00:00)?\.000Z$|Z$/, "") ?? serial;
}

function durationText(days: number): string {
  const milliseconds = Math.round(Math.abs(days) * DAY_MS);
  const hours = Math.floor(milliseconds / 3_600_000);
  const rest = new Date(milliseconds % 3_600_000).toJSON().slice(13, 23).replace(".000", "");
  const sign = days < 0 ? "-" : "";
  // A clock has room for four digits of hours.
  return hours < 10_000 ? `${sign}${String(hours).padStart(2, "0")}${rest}` : `${sign}PT${milliseconds / 1000}S`;
}

/** The currency or the measure that a format shows beside a number, as "$"#,##0 and 0.0 "kg" do. */
export function unitOf(format: string): string | undefined {
  const [positive] = format.split(";");
  // A comma after the digits shows thousands, so the stored value is not in that unit.
  if (/[0#],(?![0#])|%/.test(positive)) return undefined;
  const shown = positive
    .replace(/\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|\\(.)|(\p{Sc})|[_*].|\[[^\]]*\]|./gu, "$1$2$3$4")
    .trim();
  return (readNumber(`1 ${shown}`) ?? readMeasure(`1 ${shown}`))?.unit ? shown : undefined;
}
