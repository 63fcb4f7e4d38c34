import { CsrMatrix, describe, SvmError } from "@svm/linalg";
import type { MissingWords } from "@svm/linalg/internal";
import { lineError, lineWarning } from "../at-line.js";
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
  /** Whether every row is written in the sparse form. */
  readonly isSparse: boolean;
  /** The other attributes as a sparse matrix, and this one's values. The others must be numbers, with none missing. */
  toMatrix(target: string): { X: CsrMatrix; y: Value[] };
}

/** Reads ARFF, dense or sparse. */
export function parseArff(input: TextOrBytes, options: TableOptions = {}): ArffData {
  const words = missingWordsOf("parseArff", options);
  const { text, warnings } = wholeText(input);
  const attributes = new Map<string, Attribute>();
  const [instances, lines]: [Instance[], number[]] = [[], []];
  let declared: Attribute[] | undefined;
  let [line, stored] = [0, 0];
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
    } else if (keyword !== "@relation")
      throw lineError(line, `expected @relation, @attribute or then @data alone, got ${describe(content.trim())}.`);
  }
  if (!declared || instances.length === 0)
    throw new SvmError(
      "INVALID_FILE",
      `There are no rows: the input ends ${declared ? "at" : "before"} its @data line.`,
    );
  const weighted = instances.findIndex(({ weight }) => weight !== 1);
  if (weighted >= 0)
    warnings.push(
      lineWarning("WEIGHTS_IGNORED", lines[weighted], "rows have weights such as {2}, which are not used."),
    );

  const file = { attributes: declared, instances, lines, words };
  let rows: TableData["rows"] | undefined;
  return {
    columns: [...attributes.keys()],
    get rows() {
      rows ??= rowsOf(file);
      return rows;
    },
    lines,
    warnings,
    categories: new Map(declared.filter(({ type }) => type === "nominal").map(({ name, values }) => [name, values])),
    isSparse: instances.every(({ indices }) => indices),
    toMatrix: (target) => matrixOf(file, target),
  };
}

interface ArffFile {
  readonly attributes: readonly Attribute[];
  readonly instances: readonly Instance[];
  readonly lines: readonly number[];
  readonly words: MissingWords;
}

function rowsOf({ attributes, instances, lines, words }: ArffFile): TableData["rows"] {
  checkColumns(attributes.length, lines[0]);
  checkMemory(0, instances.length, attributes.length);
  const zeros = Object.fromEntries(attributes.map(({ name, zero }) => [name, toCell(zero, words)]));
  return instances.map(({ indices, values }) => {
    const row = { ...zeros };
    for (let k = 0; k < values.length; k++) row[attributes[indices?.[k] ?? k].name] = toCell(values[k], words);
    return row;
  });
}

function matrixOf({ attributes, instances, lines, words }: ArffFile, target: string): { X: CsrMatrix; y: Value[] } {
  const place = attributes.findIndex(({ name }) => name === target);
  if (place < 0) throw new SvmError("INVALID_OPTION", `There is no attribute ${describe(target)}.`);
  const isNumeric = ({ zero, values }: Attribute): boolean => zero === 0 && values.length <= 2;
  const other = attributes.find((attribute, k) => k !== place && !isNumeric(attribute));
  if (other)
    throw new SvmError(
      "INVALID_FILE",
      `A sparse matrix holds only numbers, and ${describe(other.name)} is ${other.type}.`,
    );
  const y = instances.map(() => toCell(attributes[place].zero, words) as Value);
  const [indptr, columns, entries]: number[][] = [[0], [], []];
  for (const [row, { indices, values }] of instances.entries()) {
    for (const [k, given] of values.entries()) {
      const [index, value] = [indices?.[k] ?? k, toCell(given, words) as Value];
      if (index === place) y[row] = value;
      else if (typeof value !== "number")
        throw lineError(
          lines[row],
          `${describe(attributes[index].name)} has no value, which a sparse matrix cannot hold.`,
        );
      else if (value !== 0) {
        columns.push(index > place ? index - 1 : index);
        entries.push(value);
      }
    }
    indptr.push(entries.length);
  }
  return { X: new CsrMatrix(instances.length, attributes.length - 1, indptr, columns, entries), y };
}
