// One line of an ARFF file's data, dense or sparse.

import { counted, describe } from "@svm/linalg";
import { lineError } from "../at-line.js";
import type { Attribute } from "./attributes.js";
import { isMark, type Token } from "./tokens.js";

export type Value = number | string | null;

export interface Instance {
  /** Of a sparse row: the attributes that it lists, in ascending order. */
  readonly indices: readonly number[] | undefined;
  readonly values: readonly Value[];
  readonly weight: number;
}

export function readInstance(all: readonly Token[], attributes: readonly Attribute[], line: number): Instance {
  const isWeighted = all.length > 3 && isMark(all.at(-3), "{") && isMark(all.at(-1), "}");
  const weight = isWeighted ? Number(all[all.length - 2].text) : 1;
  if (!(weight >= 0 && weight < Infinity))
    throw lineError(line, `a row's weight must be a number ≥ 0, got ${describe(all[all.length - 2].text)}.`);
  const tokens = isWeighted ? all.slice(0, -3) : all;
  const words = tokens.filter((token) => !isMark(token, ","));
  const read = (token: Token, index: number): Value => {
    const { name, read, expected } = attributes[index];
    const value = isMark(token, "?") ? null : read(token.text);
    if (value !== undefined) return value;
    throw lineError(line, `${describe(name)} must be ${expected}, or ? for no value, got ${describe(token.text)}.`);
  };
  if (!isMark(words[0], "{")) {
    if (words.length === attributes.length) return { indices: undefined, values: words.map(read), weight };
    const advice =
      words.length < attributes.length ? "Write ? for no value" : "Put quotes around text with a space or a comma";
    throw lineError(
      line,
      `the row has ${counted(words.length, "value")} for ${counted(attributes.length, "attribute")}. ${advice}.`,
    );
  }
  if (!isMark(words.at(-1), "}") || words.length % 2 !== 0)
    throw lineError(line, "a sparse row must be like {0 1.5, 3 yes}. Is the file cut off?");
  const indices: number[] = [];
  const values: Value[] = [];
  for (let at = 1; at + 1 < words.length; at += 2) {
    const index = /^\d+$/.test(words[at].text) ? Number(words[at].text) : NaN;
    if (!(index > (indices.at(-1) ?? -1) && index < attributes.length)) {
      const expected = `The indices of a sparse row must rise, from 0 to at most ${attributes.length - 1}`;
      throw lineError(line, `found the index ${describe(words[at].text)}. ${expected}.`);
    }
    indices.push(index);
    values.push(read(words[at + 1], index));
  }
  return { indices, values, weight };
}
