// An ARFF date's pattern is one of Java's SimpleDateFormat.

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
/** Java puts a two-digit year within the 80 years before today and the 20 after. A fixed window gives one model on any day. */
const FIRST_SHORT_YEAR = 50;
/** Hours ahead of UTC, for the usual names of zones. */
const ZONES: Readonly<Record<string, number>> = {
  Z: 0,
  UTC: 0,
  GMT: 0,
  WET: 0,
  WEST: 1,
  BST: 1,
  CET: 1,
  CEST: 2,
  EET: 2,
  EEST: 3,
  JST: 9,
  EST: -5,
  EDT: -4,
  CST: -6,
  CDT: -5,
  MST: -7,
  MDT: -6,
  PST: -8,
  PDT: -7,
};

const isNumeric = (part = ""): boolean => /^([yYdDHkKhmsS]+|MM?|LL?)$/.test(part);

/**
 * Returns a function that gives a cell as ISO 8601, or as a time of day if the pattern has no date, and `undefined` if it
 * does not fit. A pattern with weeks or eras keeps the text, to be read as a CSV file's is.
 */
export function dateReader(pattern: string): (text: string) => string | undefined {
  const parts: string[] = pattern.match(/'(?:[^']|'')*'|([a-z])\1*|./gi) ?? [];
  const letters = parts
    .filter((part) => /^[a-z]/i.test(part))
    .map(([letter]) => letter.replace("Y", "y").replace("L", "M"));
  if (letters.some((letter) => !"yMdDHkKhmsSaEzZX".includes(letter))) return (text) => text;
  const sources = parts.map((part, k) => {
    // Only between two numbers does the count of letters say where one ends.
    if (isNumeric(part)) return `(\\d{${isNumeric(parts[k + 1]) ? part.length : "1,9"}})`;
    if (/^[zZX]/.test(part)) return "([a-z]{1,4}|(?:GMT|UTC)?[+-]\\d\\d?(?::?\\d\\d)?)";
    if (/^[a-z]/i.test(part)) return "([a-z]{2,9})";
    return part.replace(/'('?)/g, "$1").replace(/\W/g, "\\$&");
  });
  const shape = new RegExp(`^${sources.join("")}$`, "i");
  const hasShortYear = /(?<!y)yy?(?!y)/i.test(pattern);
  return (text) => {
    const found = shape.exec(text);
    if (!found) return undefined;
    const fields: Fields = Object.fromEntries(letters.map((letter, k) => [letter, found[k + 1]]));
    const clock = clockOf(fields);
    if (!letters.some((letter) => "yMdD".includes(letter))) return clock;
    const day = dayOf(fields, hasShortYear);
    const zone = zoneOf(fields.z ?? fields.Z ?? fields.X);
    if (day === undefined || clock === undefined || zone === undefined) return undefined;
    return clock === "00:00:00" && zone === "" ? day : `${day}T${clock}${zone}`;
  };
}

/** A cell's text for each of the pattern's letters. */
type Fields = Readonly<Record<string, string | undefined>>;

const padded = (value: number | string): string => String(value).padStart(2, "0");

function dayOf({ y = "1970", M = "1", d = "1", D }: Fields, hasShortYear: boolean): string | undefined {
  const year = hasShortYear && y.length === 2 ? `${Number(y) < FIRST_SHORT_YEAR ? 20 : 19}${y}` : y;
  const month = /^\d/.test(M) ? Number(M) : MONTHS.indexOf(M.slice(0, 3).toLowerCase()) + 1;
  const day: string | null = new Date(Date.UTC(Number(year), month - 1, Number(D ?? d))).toJSON();
  // A day that the month or the year lacks spills into the next.
  const expected = D === undefined ? `${year}-${padded(month)}-${padded(Number(d))}` : `${year}-`;
  return day?.startsWith(expected) ? day.slice(0, 10) : undefined;
}

function clockOf({ H, k, h, K, a = "am", m = "0", s = "0", S = "0" }: Fields): string | undefined {
  const half = h ?? K;
  if (!/^[ap]m$/i.test(a) || Number(half) > 12 || Number(k) > 24) return undefined;
  const hour = half === undefined ? Number(H ?? Number(k ?? 0) % 24) : (Number(half) % 12) + (/p/i.test(a) ? 12 : 0);
  if (hour > 23 || Number(m) > 59 || Number(s) > 59) return undefined;
  return `${[hour, Number(m), Number(s)].map(padded).join(":")}${Number(S) > 0 ? `.${S.padStart(3, "0")}` : ""}`;
}

function zoneOf(text: string | undefined): string | undefined {
  if (text === undefined) return "";
  const [, sign, hours, minutes = "00"] = /([+-])(\d\d?):?(\d\d)?$/.exec(text) ?? [];
  if (sign) return `${sign}${padded(hours)}:${minutes}`;
  const ahead = ZONES[text.toUpperCase()];
  return ahead === undefined ? undefined : `${ahead < 0 ? "-" : "+"}${padded(Math.abs(ahead))}:00`;
}
