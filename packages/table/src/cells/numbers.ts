/** The decimal mark. */
export type Decimal = "." | ",";

/** A cell's value under each decimal mark, NaN where it has none, and its unit. */
export type NumberReadings = Readonly<Record<Decimal, number>> & { readonly unit: string };

/** No number is longer, and the bound keeps the patterns below quick. */
const LONGEST_NUMBER = 400;
const CURRENCY = String.raw`(?:[A-Z]{0,2}\$|\p{Sc}|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|kr\.?|zł|Kč)`;
const PARTS = new RegExp(
  String.raw`^([+-]?) ?(${CURRENCY}?) ?([+(-]?)([\d.,](?:[\d.,' ]*[\d.,])?)([eE][+-]?\d+)?\)? ?(%|${CURRENCY}|)$`,
  "u",
);

/** Groups of three, or India's twos before a last three. */
function digitsPattern(groupMarks: string, decimal: Decimal): RegExp {
  const grouped = String.raw`[1-9]\d{0,2}([${groupMarks}])(?:\d{3}\1)*\d{3}|[1-9]\d?,(?:\d\d,)+\d{3}`;
  return new RegExp(String.raw`^(?:(?:\d+|${grouped})(?:[${decimal}]\d*)?|[${decimal}]\d+)$`);
}
const DIGITS: Readonly<Record<Decimal, RegExp>> = { ".": digitsPattern(",' ", "."), ",": digitsPattern(".' ", ",") };

export function readNumber(cell: string): NumberReadings | undefined {
  if (cell.length > LONGEST_NUMBER || !/[\d０-９]/.test(cell)) return undefined;
  const plain = /[^ -~]/.test(cell) ? toAscii(cell) : cell;
  const isWrapped = plain.startsWith("(") && plain.endsWith(")");
  // Accounts write a negative number as (1.50) or 1.50-.
  const signed = plain.endsWith("-") ? `-${plain.slice(0, -1)}` : plain;
  const inner = isWrapped ? plain.slice(1, -1).trim() : signed;
  const parts = PARTS.exec(inner);
  if (!parts) return undefined;
  const [, outerSign, prefix, innerSign, digits, exponent = "", suffix] = parts;
  const sign = (isWrapped ? "(" : "") + outerSign + innerSign;
  if (sign.length > 1 || (prefix && suffix) || (innerSign === "(") !== inner.includes(")")) return undefined;
  const power = Number(exponent.slice(1)) - (suffix === "%" ? 2 : 0);
  const under = (decimal: Decimal): number => {
    if (!DIGITS[decimal].test(digits) || (decimal === "," && /,.*,/.test(digits))) return Number.NaN;
    const bare = decimal === "." ? digits.replace(/[,' ]/g, "") : digits.replace(/[.' ]/g, "").replace(",", ".");
    const size = Number(`${bare}e${power}`);
    if (size === Infinity) return Number.NaN;
    return sign === "-" || sign === "(" ? 0 - size : size;
  };
  const readings = { ".": under("."), ",": under(","), unit: prefix + suffix };
  return Number.isNaN(readings["."]) && Number.isNaN(readings[","]) ? undefined : readings;
}

const MEASURE = /^(.*\d)\s?([\p{L}°℃℉][\p{L}°/·²³]{0,15}(?:(?<=m)[23])?)\.?$/u;

/** A number with a unit of measure, such as "39 mm". Only its column can tell it from a name, such as the seat "12B". */
export function readMeasure(cell: string): NumberReadings | undefined {
  const [, amount, unit] = (cell.length <= LONGEST_NUMBER && MEASURE.exec(cell)) || [];
  const readings = amount === undefined || isCode(amount) ? undefined : readNumber(amount);
  // "1 day" and "2 days" have one unit.
  return readings?.unit === "" ? { ...readings, unit: unit.replace(/(?<=^\p{L}{2,})s$/u, "") } : undefined;
}

/** Whether a value in `found` belongs in a column of `unit`. A price or a length may omit its unit, but 12% and 12k may not. */
export function fitsUnit(found: string, unit: string): boolean {
  return found === unit || (found === "" && !/^(%|[kKMB]|bn|mn)$/.test(unit));
}

/** Not Unicode's own folding, which would turn 10² into 102. */
function toAscii(cell: string): string {
  return cell
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\s/g, " ")
    .replace(/[−–]/g, "-")
    .replaceAll("’", "'");
}

/** Digits that a number would not keep: leading zeros, or more than a double holds. */
export function isCode(cell: string): boolean {
  return /^0\d+$/.test(cell) || (/^[+-]?\d{16,}$/.test(cell) && !Number.isSafeInteger(Number(cell)));
}
