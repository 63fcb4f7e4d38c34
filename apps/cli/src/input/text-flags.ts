import type { TextVectorizerOptions } from "@svm/core";
import { type Command, InvalidArgumentError, Option } from "commander";
import { splitList, toList } from "./data-flags.js";
import { toNumber } from "./flags.js";

/** What to make of a table's text. */
export interface TextFlags extends Omit<TextVectorizerOptions, "stopWords"> {
  readonly text?: readonly string[];
  readonly stopWords?: readonly string[];
}

const OPTIONS = ["analyzer", "wordNgrams", "charNgrams", "minCount", "maxFeatures", "stopWords", "hashing"] as const;
export const TEXT_FLAGS = ["text", ...OPTIONS] as const;

function toRange(text: string): number[] {
  const [, least, most] = /^(?:(\d+)[-,])?(\d+)$/.exec(text.trim()) ?? [];
  if (most === undefined) throw new InvalidArgumentError("It must be a range such as 1-2.");
  return [Number(least ?? most), Number(most)];
}

export function addTextFlags(command: Command): Command {
  return command
    .optionsGroup("Text:")
    .option("--text <columns>", "learn from the words of these, even if they look like names or codes", toList)
    .addOption(new Option("--analyzer <name>", "what a term is (default: both)").choices(["words", "chars", "both"]))
    .option("--word-ngrams <range>", "words in a term (default: 1-1)", toRange)
    .option("--char-ngrams <range>", "characters in a term (default: 2-5)", toRange)
    .option("--min-count <n>", "drop the terms that are in fewer rows (default: 2 from 100 rows on, else 1)", toNumber)
    .option("--max-features <n>", "keep only this many terms of a column, the most frequent", toNumber)
    .option("--stop-words <words>", "english, or the words to drop, as A,B", toList)
    .option("--hashing <n>", "hash the terms into this many features, and keep no vocabulary", toNumber)
    .option("--no-lowercase", "keep letter case")
    .option("--no-fold", "keep accents, and leave emoji attached to words")
    .option("--no-sublinear", "count a term c times, not 1 + ln c")
    .option("--no-idf", "do not weigh rare terms more");
}

/** `undefined` if no flag sets one. */
export function textOptions(flags: TextFlags): TextVectorizerOptions | undefined {
  const words = flags.stopWords && splitList(flags.stopWords);
  const given = { ...flags, stopWords: words?.join() === "english" ? "english" : words };
  const set = [
    ...OPTIONS.filter((name) => given[name] !== undefined),
    // Commander gives a `--no-` flag's option the default true.
    ...(["lowercase", "fold", "sublinear", "idf"] as const).filter((name) => given[name] === false),
  ];
  return set.length > 0 ? Object.fromEntries(set.map((name) => [name, given[name]])) : undefined;
}
