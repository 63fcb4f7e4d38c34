import type { CsvOptions, DataFormat } from "@svm/data";
import { type Command, Option } from "commander";
import { toNumber } from "./flags.js";

/** How to read a data file. */
export interface DataFlags
  extends Pick<CsvOptions, "separator" | "quotes" | "decimal" | "header" | "skipLines" | "dateOrder" | "encoding"> {
  readonly format?: DataFormat;
  readonly sheet?: string;
  /** The file that has the targets of an .npy file. */
  readonly labels?: string;
  readonly zeroBased?: boolean;
  readonly oneBased?: boolean;
  /** Each list holds its flag's arguments as typed. */
  readonly missing?: readonly string[];
  readonly notMissing?: readonly string[];
  readonly ignore?: readonly string[];
  readonly target?: string;
}

/** What a command's argument for a data file may be. */
export const DATA_FILE = "CSV, .xlsx, JSON Lines, ARFF, Parquet, .npy or LIBSVM text";

export function toList(text: string, before: readonly string[] = []): string[] {
  return [...before, text];
}

/** A flag's arguments, split at commas. One that `isWhole` knows stays in one piece. */
export function splitList(given: readonly string[] = [], isWhole: (text: string) => boolean = () => false): string[] {
  return given.flatMap((text) => (isWhole(text) ? [text] : text.split(",").map((part) => part.trim())));
}

export function indexBase({ zeroBased, oneBased }: DataFlags): boolean | undefined {
  return oneBased ? false : zeroBased;
}

export function addDataFlags(command: Command): Command {
  const toSeparator = (text: string): string => ({ tab: "\t", "\\t": "\t", space: " " })[text] ?? text;
  return command
    .option("--threads <n>", "threads to use (default: the cores available)", toNumber)
    .addOption(
      new Option("--backend <name>", "what does the arithmetic (default: auto, the fastest)").choices([
        "auto",
        "native",
        "wasm",
        "plain",
      ]),
    )
    .optionsGroup("Reading the data (each is worked out unless given):")
    .option("--target <column>", "the column to predict, by name or by number from 1; A,B,C for a column to each label")
    .option("--ignore <columns>", "columns to leave out, as A,B", toList)
    .option("--missing <words>", "more values that mean missing, as unknown,-999", toList)
    .option("--not-missing <words>", "values that only look missing, as NA for Namibia", toList)
    .addOption(
      new Option("--format <name>", "of the data").choices([
        "csv",
        "libsvm",
        "jsonl",
        "arff",
        "npy",
        "parquet",
        "xlsx",
      ]),
    )
    .option("--sheet <name>", "of a workbook, by name or by number from 1; A,B,C for a column to each label")
    .option("--labels <file>", "the targets of an .npy file: another .npy file, or text with one on each line")
    .option("--separator <character>", "between CSV cells; tab and space may be spelt out", toSeparator)
    .option("--no-quotes", "a quote is a character like any other")
    .addOption(new Option("--decimal <mark>", "the decimal mark").choices([".", ","]))
    .option("--header", "the table's first line names its columns")
    .option("--no-header", "the table's first line is data")
    .option("--skip-lines <n>", "lines above the table", toNumber)
    .addOption(new Option("--date-order <order>", "of dates such as 01/02/2024").choices(["dmy", "mdy"]))
    .option("--encoding <name>", "of the text, such as windows-1250")
    .option("--zero-based", "LIBSVM indices count from 0")
    .addOption(new Option("--one-based", "LIBSVM indices count from 1").conflicts("zeroBased"));
}
