// The columns of `predict --contributions`.

import type { AnyModel, Contributions } from "@svm/core";
import { type Dataset, withLineNumbers } from "../input/dataset.js";
import { rounded } from "../terminal/print.js";
import type { Columns } from "./csv.js";
import { columnName } from "./importance.js";

const SHOWN_WORDS = 10;

/** A number for each column, and for each text its weightiest words as a JSON object. `sign` is that of the scores. */
export function contributionsFor(model: AnyModel, data: Dataset, sign: number): Columns {
  const explain = (by: "column" | "word"): Contributions[] =>
    withLineNumbers(data, () => model.contributions(data.X, { by }));
  const wordsIn = (parts: Contributions, prefix: string): string => {
    const heaviest = Object.entries(parts)
      .filter(([name]) => name.startsWith(prefix))
      .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))
      .slice(0, SHOWN_WORDS);
    // An object would list a word such as "2024" first.
    const entries = heaviest.map(
      ([name, part]) => `${JSON.stringify(name.slice(prefix.length))}:${rounded(sign * part)}`,
    );
    return `{${entries.join()}}`;
  };
  if (Array.isArray(data.X) && typeof data.X[0] === "string") {
    const words = explain("word");
    return { names: ["words"], at: (row) => [wordsIn(words[row], "")] };
  }
  const rows = explain("column");
  const keys = Array.isArray(rows[0]) ? [...rows[0].keys()] : Object.keys(rows[0] ?? {});
  const texts = (model.table ?? []).filter(({ type }) => type === "text").map(({ name }) => name);
  const words = texts.length > 0 ? explain("word") : [];
  return {
    names: [...keys.map((key) => `contribution(${columnName(data, key)})`), ...texts.map((name) => `words(${name})`)],
    at: (row) => [
      ...Object.values(rows[row]).map((part) => 0 + sign * part),
      ...texts.map((name) => wordsIn(words[row], `${name}: `)),
    ],
  };
}
