// An `@attribute` line, and how it reads its values.

import { describe } from "@svm/linalg";
import { plainText } from "@svm/linalg/internal";
import { lineError } from "../at-line.js";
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
    const read = (text: string): number | undefined =>
      text === "NaN" || (DECIMAL.test(text) && Number.isFinite(Number(text))) ? Number(text) : undefined;
    return { ...common, type: "numeric", zero: 0, read, expected: "a finite number" };
  }
  if (kind === "string") return { ...common, type: "string", zero: null, read: (text) => text, expected: "text" };
  if (kind === "date") {
    const pattern = rest[0]?.text ?? "yyyy-MM-dd'T'HH:mm:ss";
    return { ...common, type: "date", zero: "1970-01-01", read: dateReader(pattern), expected: `a date as ${pattern}` };
  }
  const advice =
    kind === "relational"
      ? "Flatten it first"
      : "It must be numeric, string, date or a list such as {a,b}. A name with a space needs quotes";
  throw lineError(line, `the attribute ${describe(name)} has the type ${describe(type.text)}. ${advice}.`);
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

const FIELDS = ["yyyy", "MM", "dd", "HH", "mm", "ss"];

/** Reads a Java date pattern of numbers to ISO 8601. With any other pattern the text is kept, to be read as a CSV file's is. */
function dateReader(pattern: string): (text: string) => string | undefined {
  const parts: string[] = pattern.match(/'[^']*'|([a-z])\1*|./gi) ?? [];
  const fields = parts.filter((part) => /^[a-z]/i.test(part)).map((part) => (part.length === 1 ? part + part : part));
  if (!fields.every((field) => FIELDS.includes(field)) || !fields.includes("yyyy")) return (text) => text;
  const sources = parts.map((part) => {
    if (/^[a-z]/i.test(part)) return part === "yyyy" ? "(\\d{4})" : "(\\d\\d?)";
    return part.replaceAll("'", "").replace(/\W/g, "\\$&");
  });
  const shape = new RegExp(`^${sources.join("")}$`);
  return (text) => {
    const found = shape.exec(text);
    if (!found) return undefined;
    const [year, month, day, ...time] = FIELDS.map((field, k) =>
      fields.includes(field) ? found[fields.indexOf(field) + 1].padStart(2, "0") : k < 3 ? "01" : "00",
    );
    const [date, clock] = [`${year}-${month}-${day}`, time.join(":")];
    if (new Date(`${date}T${clock}Z`).toJSON()?.slice(0, 10) !== date) return undefined;
    return clock === "00:00:00" ? date : `${date}T${clock}`;
  };
}
