// Sentences, short texts and lists of tags. The work is in telling them from categories, names, addresses and codes.

import { spaced } from "../cells/names.js";
import { isPlain, isWordList, textOf } from "../cells/values.js";
import { areAssociated } from "./association.js";
import type { Claim, ColumnType, Evidence } from "./column-type.js";

export const TEXT: ColumnType<"text"> = {
  gives: "text",
  formatRules: {},
  read(cell) {
    if (isWordList(cell)) return cell.join(" ");
    return isPlain(cell) || cell instanceof Date ? textOf(cell) : undefined;
  },
  expected: () => "text",
};

export function claimText(column: Evidence<object>): Claim<object> | undefined {
  const cells = column.values();
  return cells.length > 0 && (cells.every(isWordList) || isText(column)) ? { format: {} } : undefined;
}

/** Evenly spread, so that a sorted table is judged as a shuffled one is. */
const SAMPLE_CELLS = 2000;
/** Enough of a cell to judge it by. */
const SAMPLE_CHARACTERS = 400;
/** More distinct phrases than this are not a list of categories. */
const MANY = 20;
/** With fewer different cells, a test that finds nothing shows nothing. */
const FEWEST_TESTED = 100;
/** Where this share of the rows have a value of their own, as many later rows will be none of the categories. */
const UNSEEN_SHARE = 0.1;

/** A person's name or address may say much of the target, and its cells alone look like a product's or a shop's. */
const PERSONAL =
  /\b((?<!(product|item|merchant|vendor|shop|store|company|business|brand|file|host|domain) )(?!(file|host)name)\w*name|nom|nombre|nome|naam|author|owner|contact|\w*add?ress?e?|addr|direcci.n|street|e.?mail|phone)s?\b|姓名|氏名|名前|地址|住所/;
/** Only for a column that cannot be tested against a target. */
const NAMED_TEXT =
  /\b(text|message|msg|comment|description|desc|review|title|headline|subject|body|query|question|answer|note|remark|summary|abstract|sentence|utterance|tweet|content|feedback|caption|narrative|memo|prompt|(product|item) name)s?\b/;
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

/** Words in lower case, emoji, and the characters of a script without spaces. Letters that touch digits are part of a code. */
function piecesOf(text: string): string[] {
  const runs = text.toLowerCase().match(/[\p{L}\p{M}\d]+|\p{Extended_Pictographic}/gu) ?? [];
  return runs.flatMap((run) => {
    const characters = UNSPACED.flatMap(([script]) => run.match(script) ?? []);
    if (characters.length > 0) return characters;
    return /\d|^[a-z]$/.test(run) ? [] : run;
  });
}

function shareOf(texts: readonly string[], pattern: RegExp): number {
  return texts.filter((text) => pattern.test(text)).length / texts.length;
}

/** A column is text if it reads as sentences, or if its cells seldom repeat while their pieces recur and say something of the target. */
function isText({ name, values, classes }: Pick<Evidence<object>, "name" | "values" | "classes">): boolean {
  const cells = values();
  const count = Math.min(cells.length, SAMPLE_CELLS);
  const places = Array.from({ length: count }, (_, k) => Math.floor((k * cells.length) / count));
  // A stock answer such as "No comment" counts once, and so does a customer with many rows.
  const distinct = [...new Map(places.map((place) => [cells[place], place])).values()];
  const texts = distinct.map((place) => String(cells[place]).slice(0, SAMPLE_CHARACTERS));
  if (texts.length <= Math.min(MANY, count / 2) || count < 2) return false;
  const words = texts.reduce((total, text) => total + countWords(text), 0) / texts.length;
  if (words >= 12) return true;
  const heading = spaced(name).replace(/[_\d]/g, " ").trim();
  const isNamedText = NAMED_TEXT.test(heading);
  const isRepetitive = 10 * texts.length < count;
  const isTestable = classes !== undefined && texts.length >= FEWEST_TESTED && !isRepetitive;
  if (isNamedText && !isTestable && words >= (isRepetitive ? 3 : 1.5)) return true;
  if (!isNamedText && (PERSONAL.test(heading) || areAddresses(texts))) return false;
  if (words >= (isRepetitive ? 4 : 2.5) && areSentences(texts, words)) return true;
  if (!classes || shareOf(texts, HONORIFIC) >= 0.5 || !seldomRepeat(cells)) return false;
  const pieces = texts.map(piecesOf);
  const isCode = (text: string, k: number): boolean =>
    /^[!-~]+$/.test(text) && (pieces[k].length < 2 || (/\d/.test(text) && !/[a-z]/.test(text)));
  if (2 * texts.filter(isCode).length > texts.length) return false;
  const all = classes();
  const labelled = [...distinct.keys()].filter((k) => all[distinct[k]] !== null);
  return areAssociated(
    labelled.map((k) => pieces[k]),
    labelled.map((k) => all[distinct[k]] ?? []),
  );
}

/** Whether the cells of a column with no name read as messages, however short. */
export function areMessages(cells: readonly unknown[]): boolean {
  const texts = cells.filter((cell) => typeof cell === "string");
  return 2 * texts.length > cells.length && isText({ name: "message", values: () => texts });
}

function areAddresses(texts: readonly string[]): boolean {
  return (
    shareOf(texts, /^\S+@\S+$|<\S+@\S+>$/) >= 0.5 || (shareOf(texts, /\d/) >= 0.8 && shareOf(texts, STREET) >= 0.5)
  );
}

/** Names and addresses capitalise nearly every word, and sentences only the first. */
function areSentences(texts: readonly string[], words: number): boolean {
  const later = texts.flatMap((text) => spacedWords(text).slice(1));
  const lower = later.filter((word) => /^\P{L}*\p{Ll}/u.test(word)).length;
  const upper = later.filter((word) => /^\P{L}*\p{Lu}/u.test(word)).length;
  if (2 * (lower + upper) <= later.length) return words >= 4;
  return lower > upper || (words >= 5 && shareOf(texts, /\d/) < 0.8 && shareOf(texts, HONORIFIC) < 0.5);
}

/** The share of the cells that occur once estimates that of later cells that are new (Good and Turing). */
function seldomRepeat(cells: readonly unknown[]): boolean {
  const counts = new Map<unknown, number>();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  return [...counts.values()].filter((count) => count === 1).length >= UNSEEN_SHARE * cells.length;
}
