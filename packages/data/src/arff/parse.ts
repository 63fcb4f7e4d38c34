import { CsrMatrix, describe, SvmError } from "@svm/linalg";
import { fromLabelColumns, MissingWords, targetColumns, withDeclaredValues } from "@svm/table/internal";
import { lineError } from "../at-line.js";
import { checkColumns, checkMemory } from "../limits.js";
import { missingWordsOf, type TableData, type TableOptions, toCell } from "../objects/table.js";
import type { TextOrBytes } from "../text.js";
import { wholeText } from "../whole-text.js";
import { type Attribute, readAttribute } from "./attributes.js";
import { type Instance, readInstance, type Value } from "./instances.js";
import { tokensOf } from "./tokens.js";

/** A table from Weka's format. `rows` is made when it is first read, since a sparse file may be too wide for it. */
export interface ArffData extends TableData {
  readonly lines: number[];
  /** The declared values of each nominal attribute. */
  readonly categories: ReadonlyMap<string, readonly (number | string)[]>;
  /** The last attribute, or as "a,b,c" those that MEKA's -C in the relation's name makes the labels. */
  readonly target: string;
  /** Each row's weight, if any row has one such as {2}. */
  readonly weights?: number[];
  /** Whether every row is written in the sparse form. */
  readonly isSparse: boolean;
  /** The other attributes as a sparse matrix, and this one's values, or the labels of several. The others must be numbers, with none missing. */
  toMatrix(target: string): { X: CsrMatrix; y: Value[] | string[][] };
}

/** As in 'songs: -C 3'. The labels are the first attributes, or the last if their number is negative. */
const MEKA_LABELS = /^[^%]*?[:\s'"]-C\s+(-?\d+)/;

/** Reads ARFF, dense or sparse. */
export function parseArff(input: TextOrBytes, options: TableOptions = {}): ArffData {
  const words = missingWordsOf("parseArff", options);
  const { text, warnings } = wholeText(input, options.encoding);
  const attributes = new Map<string, Attribute>();
  const instances: Instance[] = [];
  const lines: number[] = [];
  let declared: Attribute[] | undefined;
  let line = 0;
  let stored = 0;
  let labelCount = 0;
  for (const [content] of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    const tokens = tokensOf(content.replace("\x1a", ""), ++line);
    if (tokens.length === 0) continue;
    if (declared) {
      stored += instances[instances.push(readInstance(tokens, declared, line)) - 1].values.length;
      if (lines.push(line) % 256 === 0) checkMemory(text.length + 16 * stored, lines.length, 0);
      continue;
    }
    const keyword = tokens[0].text.toLowerCase();
    if (keyword === "@data" && attributes.size > 0 && tokens.length === 1) declared = [...attributes.values()];
    else if (keyword === "@attribute") {
      const attribute = readAttribute(tokens.slice(1), line);
      if (attributes.has(attribute.name))
        throw lineError(line, `the attribute ${describe(attribute.name)} is declared twice.`);
      attributes.set(attribute.name, attribute);
    } else if (keyword === "@relation") labelCount = Number(MEKA_LABELS.exec(content)?.[1] ?? 0);
    else throw lineError(line, `expected @relation, @attribute or then @data alone, got ${describe(content.trim())}.`);
  }
  if (!declared || instances.length === 0)
    throw new SvmError(
      "INVALID_FILE",
      `There are no rows: the input ends ${declared ? "at" : "before"} its @data line.`,
    );

  const columns = [...attributes.keys()];
  if (Math.abs(labelCount) > columns.length)
    throw new SvmError(
      "INVALID_FILE",
      `The relation has -C ${labelCount}, but there are only ${columns.length} attributes.`,
    );
  const wordsOf = ({ type, values }: Attribute): MissingWords =>
    type === "nominal" ? new MissingWords(withDeclaredValues(options, [values])) : words;
  const file = { attributes: declared, instances, lines, words: declared.map(wordsOf) };
  let rows: TableData["rows"] | undefined;
  return {
    columns,
    target: (labelCount > 0 ? columns.slice(0, labelCount) : columns.slice(labelCount || -1)).join(),
    get rows() {
      rows ??= rowsOf(file);
      return rows;
    },
    lines,
    warnings,
    categories: new Map(declared.filter(({ type }) => type === "nominal").map(({ name, values }) => [name, values])),
    ...(instances.some(({ weight }) => weight !== 1) && { weights: instances.map(({ weight }) => weight) }),
    isSparse: instances.every(({ indices }) => indices),
    toMatrix: (target) => matrixOf(file, target),
  };
}

interface ArffFile {
  readonly attributes: readonly Attribute[];
  readonly instances: readonly Instance[];
  readonly lines: readonly number[];
  /** For each attribute, its words for no value. */
  readonly words: readonly MissingWords[];
}

function rowsOf({ attributes, instances, lines, words }: ArffFile): TableData["rows"] {
  checkColumns(attributes.length, lines[0]);
  // A sparse row has the text of the values that it leaves out, too.
  const unwritten = attributes.reduce((total, { zero }) => total + (typeof zero === "string" ? zero.length : 0), 0);
  checkMemory(unwritten * instances.filter(({ indices }) => indices).length, instances.length, attributes.length);
  const zeros = Object.fromEntries(attributes.map(({ name, zero }, k) => [name, toCell(zero, words[k])]));
  return instances.map(({ indices, values }) => {
    const row = { ...zeros };
    for (let k = 0; k < values.length; k++) {
      const index = indices?.[k] ?? k;
      row[attributes[index].name] = toCell(values[k], words[index]);
    }
    return row;
  });
}

function matrixOf({ attributes, instances, lines, words }: ArffFile, target: string): ReturnType<ArffData["toMatrix"]> {
  const targets = targetColumns(
    attributes.map(({ name }) => name),
    target,
  );
  if (!targets) throw new SvmError("INVALID_OPTION", `There is no attribute ${describe(target)}.`);
  const labels = new Map(targets.map((name): [string, Value[]] => [name, []]));
  const places: number[] = [];
  let width = 0;
  for (const [k, { name, zero }] of attributes.entries()) {
    if (labels.has(name)) labels.set(name, new Array(instances.length).fill(toCell(zero, words[k])));
    else places[k] = width++;
  }
  const isNumeric = ({ zero, values }: Attribute): boolean => zero === 0 && values.length <= 2;
  const other = attributes.find((attribute) => !labels.has(attribute.name) && !isNumeric(attribute));
  if (other)
    throw new SvmError(
      "INVALID_FILE",
      `A sparse matrix holds only numbers, and ${describe(other.name)} is ${other.type}.`,
    );
  const indptr = [0];
  const columns: number[] = [];
  const entries: number[] = [];
  for (const [row, { indices, values }] of instances.entries()) {
    for (const [k, given] of values.entries()) {
      const index = indices?.[k] ?? k;
      const cell = toCell(given, words[index]) as Value;
      // A matrix has no place for a code, so there a long one is a number.
      const value = typeof cell === "string" ? Number(cell) : cell;
      const own = labels.get(attributes[index].name);
      if (own) own[row] = cell;
      else if (typeof value !== "number")
        throw lineError(
          lines[row],
          `${describe(attributes[index].name)} has no value, which a sparse matrix cannot hold.`,
        );
      else if (value !== 0) {
        columns.push(places[index]);
        entries.push(value);
      }
    }
    indptr.push(entries.length);
  }
  const cells = [...labels.values()];
  const y = cells.length === 1 ? cells[0] : (fromLabelColumns(targets, cells) as string[][]);
  return { X: new CsrMatrix(instances.length, width, indptr, columns, entries), y };
}
