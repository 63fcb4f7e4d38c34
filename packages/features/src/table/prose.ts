// Tells a column of sentences from one of categories, names, addresses or codes.

/** Evenly spread, so that a sorted table is judged as a shuffled one is. */
const SAMPLE_CELLS = 2000;
/** Enough of a cell to judge it by. */
const SAMPLE_CHARACTERS = 400;
/** More distinct phrases than this are not a list of categories. */
const MANY = 20;

const TEXT_NAME =
  /\b(text|message|msg|comment|description|desc|review|title|headline|subject|body|query|question|answer|note|remark|summary|abstract|sentence|utterance|tweet|content|feedback|caption|narrative|memo|prompt|(product|item) name)s?\b/;
const NAME_OR_ADDRESS =
  /\b(\w*name|nom|nombre|author|owner|contact|\w*add?ress?e?|addr|direcci.n|street|city|location|email|url|path|phone)s?\b|名|地址|住所/;
const HONORIFIC = /\b(mr|mrs|ms|miss|dr|prof|sir|herr|frau|mme|sr|sra)\b/i;
const STREET =
  /\b(st|street|rd|road|ave?|avenue|blvd|boulevard|ln|lane|dr|drive|ct|court|pl|place|way|square|terrace|apt|suite|box|rue|allée|chemin|via|viale|piazza|calle|avenida|rua|ul)\b|(stra(ß|ss)e|str\.|weg|platz|gasse|straat|laan|gatan|vej)(?!\p{L})|ул\.|улица|[路街号號区區町]|丁目/iu;

/** Scripts without spaces, and about how many characters make a word in each. */
const UNSPACED = [
  [/[\u3040-\u30ff\u3400-\u9fff]/g, 1.7],
  [/[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]/g, 4],
] as const;

/** The words of a cell. A chunk with a digit, an @ or a slash in it is a code. */
function spacedWords(text: string): string[] {
  return text.split(/\s+/).filter((chunk) => /\p{L}/u.test(chunk) && !/[\d@/\\_=]/.test(chunk));
}

function countWords(text: string): number {
  const unspaced = UNSPACED.reduce((total, [script, length]) => total + (text.match(script)?.length ?? 0) / length, 0);
  return Math.max(unspaced, spacedWords(text).length);
}

/** `cells` are the column's values that are not missing. */
export function isProse(name: string, cells: readonly unknown[]): boolean {
  const count = Math.min(cells.length, SAMPLE_CELLS);
  const sample = Array.from({ length: count }, (_, k) => cells[Math.floor((k * cells.length) / count)]);
  // A frequent stock answer, such as "No comment", counts once.
  const texts = [...new Set(sample)].map((cell) => String(cell).slice(0, SAMPLE_CHARACTERS));
  if (texts.length <= Math.min(MANY, count / 2) || count < 2) return false;
  const shareOf = (test: (text: string) => boolean): number => texts.filter(test).length / texts.length;
  const words = texts.reduce((total, text) => total + countWords(text), 0) / texts.length;
  const heading = name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/[_\d]/g, " ")
    .toLowerCase();
  const isRepetitive = 10 * texts.length < count;
  if (TEXT_NAME.test(heading) && words >= (isRepetitive ? 3 : 1.5)) return true;
  if (words >= 12) return true;
  if (NAME_OR_ADDRESS.test(heading) || words < (isRepetitive ? 4 : 2.5)) return false;
  const numbered = shareOf((text) => /\d/.test(text));
  if (numbered >= 0.8 && shareOf((text) => STREET.test(text)) >= 0.5) return false;
  // Names and addresses capitalise nearly every word, and sentences only the first.
  const later = texts.flatMap((text) => spacedWords(text).slice(1));
  const [lower, upper] = [/^\P{L}*\p{Ll}/u, /^\P{L}*\p{Lu}/u].map((start) => later.filter((w) => start.test(w)).length);
  if (2 * (lower + upper) <= later.length) return words >= 4;
  return lower > upper || (words >= 5 && numbered < 0.8 && shareOf((text) => HONORIFIC.test(text)) < 0.5);
}
