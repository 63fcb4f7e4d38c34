// Times of day and durations, in seconds.

/** What the 12 of 12:30 counts. "unknown" is for a column that has only such pairs, some of them past 24. */
export type PairUnit = "hours" | "minutes" | "unknown";

/** Python and pandas write −5 s as "-1 days +23:59:55", where only the days are negative. */
const CLOCK = /^(?:(-?\d+) days?,? \+?)?(\d{1,4}):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?(?:([ap])\.?m\.?)?$/;
const HOUR_ALONE = /^(\d\d?) ?([ap])\.?m\.?$/;
const AMOUNT = String.raw`(\d+(?:\.\d+)?)`;
const ISO_DURATION = /* @__PURE__ */ new RegExp(
  `^p(?:(-?[\\d.]+)d)?(?:t(?:${AMOUNT}h)?(?:${AMOUNT}m)?(?:${AMOUNT}s)?)?$`,
);
const WORDED = /* @__PURE__ */ new RegExp(
  `^(?:${AMOUNT} ?d(?:ays?)?,? ?)?(?:${AMOUNT} ?h(?:ours?|rs?)?,? ?)?(?:${AMOUNT} ?m(?:in(?:ute)?s?)?,? ?)?(?:${AMOUNT} ?s(?:ec(?:ond)?s?)?,? ?)?(?:${AMOUNT} ?ms)?$`,
);
const SECONDS_IN = [86_400, 3600, 60, 1, 0.001];

/** Seconds since midnight, or a duration's. NaN if the text is neither, or cannot be compared with the column's pairs. */
export function readTime(cell: string, pairs: PairUnit = "hours"): number {
  if (cell.length > 60 || !/\d/.test(cell)) return NaN;
  const plain = cell.toLowerCase().replace(/\s+/g, " ");
  const sign = /^[-−]/.test(plain) && !CLOCK.test(plain) ? -1 : 1;
  const text = (sign < 0 ? plain.slice(1) : plain)
    .replace(HOUR_ALONE, "$1:00$2m")
    .replace(/^(\d\d?)h(\d\d)$/, "$1:$2:00");
  if (pairs === "unknown" && firstOfPair(text) === undefined) return NaN;
  const clock = CLOCK.exec(text);
  if (!clock) {
    const amounts = (ISO_DURATION.exec(text) ?? WORDED.exec(text))?.slice(1);
    return sign * (amounts?.reduce((total, amount, k) => total + Number(amount ?? 0) * SECONDS_IN[k], 0) ?? NaN);
  }
  const [, days, first, second, third, fraction, half] = clock;
  if (half && Number(first) > 12) return NaN;
  const rest = Number(`0.${fraction?.slice(1) ?? 0}`);
  // Only seconds have a fraction.
  if (third === undefined && !half && !days && (fraction || pairs === "minutes"))
    return sign * (60 * Number(first) + Number(second) + rest);
  const hours = half ? (Number(first) % 12) + (half === "p" ? 12 : 0) : Number(first);
  return sign * (86_400 * Number(days ?? 0) + 3600 * hours + 60 * Number(second) + Number(third ?? 0) + rest);
}

function firstOfPair(text: string): number | undefined {
  return /^\d{1,4}:[0-5]\d$/.test(text) ? Number.parseInt(text, 10) : undefined;
}

/** How to read a column's pairs. `isGuess`: the column has other forms too, and nothing shows which unit fits those. */
export function inferPairUnit(texts: readonly string[]): { pairs: PairUnit; isGuess: boolean } {
  const firsts = texts.flatMap((text) => firstOfPair(text.replace(/^-/, "")) ?? []);
  const others = texts.filter((text) => firstOfPair(text.replace(/^-/, "")) === undefined && readTime(text) >= 0);
  const isPastMidnight = firsts.some((first) => first > 24);
  if (others.length === 0) return { pairs: isPastMidnight ? "unknown" : "hours", isGuess: false };
  if (firsts.length === 0 || others.some((text) => /[ap]\.?m/i.test(text))) return { pairs: "hours", isGuess: false };
  // A stopwatch writes 59:30 and then 1:00:05.
  if (isPastMidnight || others.some((text) => /^\d+:\d\d[.,]/.test(text))) return { pairs: "minutes", isGuess: false };
  return { pairs: "hours", isGuess: true };
}
