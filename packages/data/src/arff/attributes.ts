// An `@attribute` line, and how it reads its values.

import { describe } from "@svm/linalg";
import { isCode, plainText } from "@svm/table/internal";
import { lineError } from "../at-line.js";
import { dateReader } from "./dates.js";
import { isMark, type Token } from "./tokens.js";

export interface Attribute {
  readonly name: string;
  readonly type: "numeric" | "nominal" | "string" | "date";
  /** A nominal attribute's values. They are numbers if each is written as one. */
  readonly values: readonly (number | string)[];
  /** The value where a sparse row has none. */
  readonly zero: number | string | null;
  /** `undefined` if the text is no value of this attribute. */
  read(text: string): number | string | undefined;
  /** Completes "expected …". */
  readonly expected: string;
}

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** `tokens` are those after the word `@attribute`. */
export function readAttribute([named, type, ...rest]: readonly Token[], line: number): Attribute {
  if (!type) throw lineError(line, "an attribute needs a name and a type, as in @attribute height numeric.");
  const name = named.text;
  if (isMark(type, "{")) {
    if (!isMark(rest.at(-1), "}")) throw lineError(line, `the values of ${describe(name)} lack their closing brace.`);
    const listed = rest.slice(0, -1).filter((token) => !isMark(token, ","));
    return nominal(
      name,
      listed.map(({ text }) => text),
    );
  }
  const common = { name, values: [] };
  const kind = type.text.toLowerCase();
  if (/^(numeric|real|integer)\b/.test(kind)) {
    return { ...common, type: "numeric", zero: 0, read: readNumeric, expected: "a finite number" };
  }
  if (kind === "string") return { ...common, type: "string", zero: null, read: (text) => text, expected: "text" };
  if (kind === "date") {
    const pattern = rest.map(({ text }) => text).join(" ") || "yyyy-MM-dd'T'HH:mm:ss";
    return { ...common, type: "date", zero: "1970-01-01", read: dateReader(pattern), expected: `a date as ${pattern}` };
  }
  const advice =
    kind === "relational"
      ? "Flatten it first"
      : "It must be numeric, string, date or a list such as {a,b}. A name with a space needs quotes";
  throw lineError(line, `the attribute ${describe(name)} has the type ${describe(type.text)}. ${advice}.`);
}

/** A whole number that a double cannot hold stays text, as in CSV and JSON. */
function readNumeric(text: string): number | string | undefined {
  const value = Number(text);
  if (text !== "NaN" && !(DECIMAL.test(text) && Number.isFinite(value))) return undefined;
  return Math.abs(value) >= 2 ** 53 && isCode(text) ? text : value;
}

function nominal(name: string, listed: readonly string[]): Attribute {
  const numbers = listed.map(Number);
  const isNumeric = listed.every((text) => /^[+-]?(0|[1-9]\d{0,14})(\.\d+)?$/.test(text));
  const values = isNumeric && new Set(numbers).size === listed.length ? numbers : listed;
  const known = new Map(listed.map((text, k) => [plainText(text), values[k]]));
  const expected = `one of ${listed.slice(0, 10).map(describe).join(", ")}${listed.length > 10 ? ", …" : ""}`;
  return {
    name,
    type: "nominal",
    values,
    zero: values[0] ?? null,
    read: (text) => known.get(plainText(text)),
    expected,
  };
}
