// Parquet's stored numbers as the cells that a CSV file of the same table would have.

/** The powers of ten that a double holds exactly. */
const POWERS = Array.from({ length: 23 }, (_, k) => Number(`1e${k}`));

/** The shortest decimal that rounds to this float32, so that −999.9 is not −999.9000244. Any of 6 digits or fewer is found at 6. */
export function shortestFloat32(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const exponent = Math.floor(Math.log10(Math.abs(value)));
  for (let digits = 6; digits <= 9; digits++) {
    // Arithmetic is much quicker than text, where the power is exact.
    const scale = POWERS[digits - 1 - exponent];
    const decimal = scale ? roundToEven(value * scale) / scale : Number(value.toPrecision(digits));
    if (Math.fround(decimal) === value) return decimal;
  }
  return value;
}

/** As NumPy and Arrow round in printing. */
function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** In ISO 8601, which keeps the unit with the value. */
export function durationText(seconds: number): string {
  return `${seconds < 0 ? "-" : ""}PT${Math.abs(seconds)
    .toFixed(9)
    .replace(/\.?0+$/, "")}S`;
}

export function timeText(seconds: number): string | undefined {
  return new Date(Math.round(1000 * seconds)).toJSON()?.slice(11, 23);
}

const MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" ");
const WEEKDAYS = "MON TUE WED THU FRI SAT SUN".split(" ");
const MONTHS_IN: Readonly<Record<string, number>> = { M: 1, Q: 3, Y: 12, A: 12 };
const SECONDS_IN: Readonly<Record<string, number>> = { D: 86_400, h: 3600, H: 3600, min: 60, T: 60, s: 1, S: 1 };

/** pandas stores a period as its number from 1970. A frequency such as Q-MAR or W-SUN names the end of the year or the week. */
export function periodStart(frequency: string): ((ordinal: number) => Date) | undefined {
  const [unit, end] = frequency.replace(/^\d+/, "").split("-");
  if (Object.hasOwn(MONTHS_IN, unit)) {
    const shift = MONTHS.indexOf(end ?? "DEC") - 11;
    return (ordinal) => new Date(Date.UTC(1970, ordinal * MONTHS_IN[unit] + shift));
  }
  // Week 1 of W-SUN starts on Monday, 29 December 1969.
  if (unit === "W")
    return (ordinal) => new Date(Date.UTC(1970, 0, 7 * ordinal - 9 + ((WEEKDAYS.indexOf(end ?? "SUN") + 1) % 7)));
  return Object.hasOwn(SECONDS_IN, unit) ? (ordinal) => new Date(1000 * ordinal * SECONDS_IN[unit]) : undefined;
}
