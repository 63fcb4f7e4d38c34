// Labels that are joined in one cell, as in "billing|tech".

import { readNumber } from "./numbers.js";

/** These are seldom part of a name. */
const SURE_JOINERS = ["|", ";", ",", "；", "，", "、"];
/** "Sci/Tech" and "not spam" are one class each, so these need more evidence. */
export const JOINERS = [...SURE_JOINERS, "/", "+", "&", "\n", " "];

export function splitLabels(text: string, joiner: string): string[] {
  return text
    .split(joiner)
    .map((label) => label.trim())
    .filter(Boolean);
}

/**
 * The character that joins the labels in these cells, if one does. Labels combine freely, so each comes at several places,
 * or also stands alone. The parts of a path, such as "Audio|Cables", or of a name, such as "Austin, TX", keep their places.
 */
export function findJoiner(cells: Iterable<string>): string | undefined {
  const texts = [...new Set(cells)];
  return JOINERS.find((joiner) => texts.some((text) => text.includes(joiner)) && joins(joiner, texts));
}

function joins(joiner: string, texts: readonly string[]): boolean {
  const sets = texts.map((text) => splitLabels(text, joiner));
  const joined = sets.filter(({ length }) => length > 1);
  const isSure = SURE_JOINERS.includes(joiner);
  const repeats = joined.filter((set) => new Set(set).size < set.length).length;
  if (joined.length < (isSure ? 1 : 3) || repeats > joined.length / 20) return false;
  if (joined.every((set) => set.every((label) => !/\p{L}/u.test(label)))) {
    // 1,5 and 1 200 are numbers, and 1/2 is a fraction.
    const areNumbers = texts.every((text) => !text.includes(joiner) || readNumber(text));
    if (joiner === "/" || repeats > 0 || areNumbers) return false;
  }
  const alone = new Set(sets.filter(({ length }) => length === 1).flat());
  const placesOf = new Map(sets.flat().map((label) => [label, new Set<number>()]));
  for (const set of joined) for (const [place, label] of set.entries()) placesOf.get(label)?.add(place);
  // In sorted cells the late labels never come first. Then it takes many more combinations than labels.
  const combinesMuch = texts.length > 2 * placesOf.size;
  const isFree = (label: string): boolean => {
    const places = placesOf.get(label) as Set<number>;
    return alone.has(label) || (places.size > 1 && (places.has(0) || combinesMuch));
  };
  const labels = joined.flatMap((set) => (isSure ? set.slice(1) : set));
  const share = labels.filter(isFree).length / labels.length;
  return isSure ? share > 0.5 : share >= 0.8 && placesOf.size < texts.length;
}
