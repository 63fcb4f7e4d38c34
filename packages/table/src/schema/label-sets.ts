// A target that gives each row a set of labels, in any of the ways in which that is written.

import { describe, isList, remedy } from "@svm/linalg";
import { findJoiner, JOINERS, splitLabels } from "../cells/joined.js";
import { insideList } from "../cells/lists.js";
import { MissingWords } from "../cells/missing.js";
import { nameKey } from "../cells/names.js";
import { isCode } from "../cells/numbers.js";
import { textOf } from "../cells/values.js";
import { badCell } from "../columns/rows.js";

type Label = number | string | boolean;
/** By row, with `null` where it has no target. */
type Sets = (Label[] | null)[];

export interface LabelSets {
  readonly sets: Sets;
  /** Where the labels were joined in a cell, by what. */
  readonly joiner?: string;
}

const WORDS = /* @__PURE__ */ new MissingWords();
const isBlank = (cell: unknown): boolean => !isList(cell) && WORDS.has(textOf(cell));

/**
 * One column as sets of labels, or `undefined` if it has one label for each row. A model's `classes` say that it has sets,
 * and how to read a few rows that could mean two things.
 */
export function toLabelSets(cells: readonly unknown[], classes?: readonly Label[]): LabelSets | undefined {
  const filled = cells.filter((cell) => !isBlank(cell));
  if (filled.length === 0) return undefined;
  const known = classes && new Set(classes.map(String));
  const listOf = (cell: unknown): Label[] | undefined => {
    if (isList(cell)) return Array.from(cell as ArrayLike<Label>);
    return typeof cell === "string" && !known?.has(cell) ? (parseList(cell) ?? bareFlags(cell)) : undefined;
  };
  const isClear = (cell: unknown): boolean => /^\s*\[\s*(["'\d\]-])/.test(textOf(cell)) || listOf(cell)?.length !== 1;
  if (filled.some(isList) || (known ? filled.some(listOf) : filled.every(listOf) && filled.some(isClear)))
    return {
      sets: fromFlags(
        cells.map((cell) => (isBlank(cell) ? null : (listOf(cell) ?? [cell as Label]))),
        classes,
      ),
    };

  const texts = filled.filter((cell) => typeof cell === "string");
  const joiner = known ? knownJoiner(texts, known) : findJoiner(filled.map(textOf));
  if (!joiner && !known) return undefined;
  const split = (text: string): string[] => (joiner && !known?.has(text) ? splitLabels(text, joiner) : [text]);
  // No labels, joined, are an empty cell.
  const sets = cells.map((cell) => (isBlank(cell) ? joiner && [] : [...new Set(split(textOf(cell)))]));
  const areNumbers = sets.every((set) => !set || set.every(isWhole));
  return { sets: sets.map((set) => (set ? set.map((label) => (areNumbers ? Number(label) : label)) : null)), joiner };
}

function isWhole(text: string): boolean {
  return /^-?\d+$/.test(text) && !isCode(text);
}

/** The one that cuts out the most labels that the model has. */
function knownJoiner(texts: readonly string[], known: ReadonlySet<string>): string | undefined {
  const others = [...new Set(texts)].filter((text) => !known.has(text));
  const counts = JOINERS.map(
    (joiner) => others.flatMap((text) => splitLabels(text, joiner)).filter((label) => known.has(label)).length,
  );
  const most = Math.max(...counts);
  return most > 0 ? JOINERS[counts.indexOf(most)] : undefined;
}

const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/.source;
const BETWEEN_COMMAS = /* @__PURE__ */ (() => new RegExp(`${QUOTED}|[^\\s,][^,]*`, "g"))();
const BETWEEN_SPACES = /* @__PURE__ */ (() => new RegExp(`${QUOTED}|\\S+`, "g"))();

/** A list as JSON, Python, NumPy, R or PostgreSQL prints one. */
function parseList(text: string): Label[] | undefined {
  const inner = text === "set()" ? "" : insideList(text);
  if (inner === undefined) return undefined;
  const unquoted = inner.replace(new RegExp(QUOTED, "g"), "");
  const isSpaced = !unquoted.includes(",") && /^([\s\d.-]|true|false)*$/i.test(unquoted);
  const labels = Array.from(inner.match(isSpaced ? BETWEEN_SPACES : BETWEEN_COMMAS) ?? [], toLabel);
  return labels.every((label) => label !== undefined) ? labels : undefined;
}

/** `undefined` for a fraction, as in a range or a point, and for what is not one word. */
function toLabel(entry: string): Label | undefined {
  const text = entry.trim();
  if (/^'.*'$/s.test(text)) return text.slice(1, -1).replace(/\\(.)/g, "$1");
  if (text.startsWith('"')) {
    try {
      return JSON.parse(text);
    } catch {
      return undefined;
    }
  }
  if (/^(true|false)$/i.test(text)) return /^t/i.test(text);
  if (/^-?\d+(\.0*)?$/.test(text)) return isCode(text) ? text : Number(text);
  return /^-?[\d.]+(e[+-]?\d+)?$|[[\]{}]/i.test(text) ? undefined : text;
}

/** As in "0 1 0" or "0.0,1.0,0.0". */
function bareFlags(text: string): number[] | undefined {
  const parts = text.split(/[ ,;|] ?/);
  return parts.length > 2 && parts.every(isFlag) ? parts.map(Number) : undefined;
}

/** An SVM's labels are often written as −1 and 1. */
function isFlag(entry: Label): boolean {
  return typeof entry === "boolean" || /^(0|-?1)(\.0*)?$/.test(String(entry));
}

/**
 * Lists of one length that hold only flags have a place for each label, which is known by that place, from 0. Other lists
 * that repeat their numbers are no sets either: read as sets, they would lose what each place means.
 */
function fromFlags(sets: Sets, classes: readonly Label[] = []): Sets {
  const lists = sets.filter((set) => set !== null);
  const { length } = lists[0];
  const odd = sets.findIndex((set) => set !== null && set.length !== length);
  const repeats = (set: Label[] | null): boolean => set !== null && new Set(set).size < set.length;
  if (!lists.every((list) => list.every(isFlag))) {
    const areOutputs = odd < 0 && classes.length === 0 && 4 * lists.filter(repeats).length > lists.length;
    if (!areOutputs || lists.some((list) => list.some((entry) => typeof entry === "string"))) return sets;
    const row = sets.findIndex((set) => set !== null && !set.every(isFlag));
    const problem = `expected flags of 0 or 1, one for each label, got ${describe(sets[row]?.find((entry) => !isFlag(entry)))}`;
    throw badCell(row, "the target", problem, remedy("For classes or quantities, train a model for each place"));
  }
  if (odd >= 0 && lists.some(repeats)) {
    const problem = `expected ${length} flags of 0 or 1, one for each label, got ${sets[odd]?.length}`;
    throw badCell(odd, "the target", problem, remedy("Correct it"));
  }
  if (odd >= 0 || length < Math.max(2, classes.length)) return sets;
  return sets.map((set) => set && [...set.keys()].filter((place) => Number(set[place]) === 1));
}

const ON = /^(\+?1([.,]0*)?|true|t|yes|y|x|[✓✔]|ja|oui|s[ií]|sim|wahr|vrai|да|是)$/;
const OFF = /^((0|-1)([.,]0*)?|false|f|no|n|-|nein|nee|non|não|falsch|faux|нет|否)$/;

/** A column for each label, which bears its name. Among ticks an empty cell is a no, and beside any 0 it is not known. */
export function fromLabelColumns(names: readonly string[], columns: readonly (readonly unknown[])[]): Sets {
  const flags = columns.map((cells, k) =>
    cells.map((cell, row) => {
      if (isBlank(cell)) return null;
      const word = nameKey(textOf(cell));
      if (ON.test(word) || OFF.test(word)) return ON.test(word);
      const problem = `with several targets each is a label, so expected 0 or 1, or yes or no, got ${describe(cell)}`;
      throw badCell(
        row,
        names[k],
        problem,
        remedy("For classes or quantities, train a model for each column", "target"),
      );
    }),
  );
  const areTicks = !flags.some((column) => column.includes(false));
  return flags[0].map((_, row) =>
    areTicks || flags.every((column) => column[row] !== null) ? names.filter((_, k) => flags[k][row]) : null,
  );
}

/** Whether `fromLabelColumns` would take these cells, and find the label in some row. */
export function isLabelColumn(cells: readonly unknown[]): boolean {
  const words = [...new Set(cells)].filter((cell) => !isBlank(cell));
  const isOn = (cell: unknown): boolean => ON.test(nameKey(textOf(cell)));
  return words.every((cell) => isOn(cell) || OFF.test(nameKey(textOf(cell)))) && words.some(isOn);
}
