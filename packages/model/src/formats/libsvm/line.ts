import { counted, describe, FINITE, type Rule, SvmError } from "@svm/linalg";

/** `Number` alone would also take "", "0x10" and "0b1". */
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** A line of a model file. Each way of reading it checks it, and a refusal gives its number. */
export class Line {
  readonly #number: number;
  readonly #text: string;

  constructor(number: number, text: string) {
    this.#number = number;
    this.#text = text;
  }

  words(): string[] {
    // LIBSVM reads "1: 0.5" as a pair.
    return this.#text.replace(/:\s+/g, ":").split(/\s+/);
  }

  refuse(problem: string, remedy: string = "Copy the file again, or train again."): SvmError {
    return new SvmError("INVALID_MODEL", `LIBSVM model, line ${this.#number}: ${problem}. ${remedy}`);
  }

  number(name: string, word: string, rule: Rule = FINITE): number {
    const value = DECIMAL.test(word) ? Number(word) : NaN;
    if (rule.accepts(value)) return value;
    if (!/^[+-]?(nan|inf)/i.test(word)) throw this.refuse(`${name} must be ${rule.expected}, got ${describe(word)}`);
    const remedy = "The fit that wrote it failed, as a nu-SVC without a margin does. Train again with other options.";
    throw this.refuse(`${name} is not finite: ${describe(word)}`, remedy);
  }

  /** The values of a header line. */
  numbers(count: number, rule?: Rule): number[] {
    const [name, ...words] = this.words();
    if (words.length !== count) throw this.refuse(`${name} has ${counted(words.length, "value")}, expected ${count}`);
    return words.map((word) => this.number(name, word, rule));
  }

  /** The value of a header line that holds a name. */
  choice(rule: Rule): string {
    const [name, ...words] = this.words();
    if (rule.accepts(words.join(" "))) return words[0];
    throw this.refuse(`${name} must be ${rule.expected}, got ${describe(words.join(" "))}`);
  }
}

/** Those that are not blank. Trimming also takes off a byte-order mark. */
export function linesOf(text: string): Line[] {
  return text.split(/\r\n?|\n/).flatMap((line, k) => (line.trim() === "" ? [] : [new Line(k + 1, line.trim())]));
}
