// LIBSVM's command lines: one-letter flags, each followed by its values, and then the files.

import { SvmError } from "@svm/core";
import { describe, FINITE, numberRule, type Rule } from "@svm/linalg";

export interface Program {
  readonly name: string;
  readonly summary: string;
  /** Each usage is the flag and a name for each of its values. "-wLABEL" takes a label in the flag itself. */
  readonly flags: readonly (readonly [usage: string, meaning: string])[];
  /** A name in brackets may be left out. */
  readonly files: readonly string[];
  readonly example: string;
  readonly run: (given: Arguments) => Promise<void>;
}

export function badUsage(message: string): SvmError {
  return new SvmError("INVALID_OPTION", message);
}

export const ANY_NUMBER: Rule = numberRule("a number", (value) => !Number.isNaN(value));

export function upTo(last: number): Rule {
  const expected = last === 1 ? "0 or 1" : `a whole number from 0 to ${last}`;
  return numberRule(expected, (value) => Number.isInteger(value) && value >= 0 && value <= last);
}

export function flagNumber(flag: string, word: string, rule: Rule = FINITE): number {
  const value = word.trim() === "" ? NaN : Number(word.replace(/inf(inity)?$/i, "Infinity"));
  if (rule.accepts(value)) return value;
  throw badUsage(`${flag} must be ${rule.expected}, got ${describe(word)}.`);
}

type GivenFlag = readonly [flag: string, values: readonly string[]];

export class Arguments {
  readonly flags: readonly GivenFlag[];
  readonly files: readonly string[];

  constructor(flags: readonly GivenFlag[], files: readonly string[]) {
    this.flags = flags;
    this.files = files;
  }

  /** Of a flag that is given twice, the last counts. */
  values(flag: string): readonly string[] | undefined {
    return this.flags.findLast(([name]) => name === flag)?.[1];
  }

  number(flag: string, fallback: number, rule?: Rule): number {
    const values = this.values(flag);
    return values ? flagNumber(flag, values[0], rule) : fallback;
  }
}

export function readArguments({ name, flags, files }: Program, words: readonly string[]): Arguments {
  const help = `See "svm libsvm ${name} --help".`;
  const given: GivenFlag[] = [];
  let at = 0;
  while (/^-./.test(words[at] ?? "")) {
    const flag = words[at++];
    const general = flag.replace(/^-w[+-]?\d+(\.0*)?$/, "-wLABEL");
    const usage = flags.map(([text]) => text.split(" ")).find(([known]) => known === general);
    if (!usage) throw new SvmError("UNKNOWN_OPTION", `There is no flag ${describe(flag)}. ${help}`);
    const values = words.slice(at, at + usage.length - 1);
    if (values.length < usage.length - 1) throw badUsage(`${flag} needs ${usage.slice(1).join(" and ")}. ${help}`);
    given.push([flag, values]);
    at += values.length;
  }
  const paths = words.slice(at);
  const late = paths.find((path) => /^-./.test(path));
  if (late !== undefined) throw badUsage(`${describe(late)} comes after a file. Put the flags first.`);
  if (paths.length > files.length || paths.length < files.filter((file) => !file.startsWith("[")).length)
    throw badUsage(`Expected the files ${files.join(" ")}, got ${paths.length}. ${help}`);
  return new Arguments(given, paths);
}

export function flagHelp({ flags }: Program): string {
  const width = Math.max(...flags.map(([usage]) => usage.length));
  return flags.map(([usage, meaning]) => `  ${usage.padEnd(width)}  ${meaning}`).join("\n");
}
