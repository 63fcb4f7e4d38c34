// fastText's format: a text on each line, with its labels among its words, as in "__label__billing refund me".

import type { Block } from "./blocks.js";

const LABEL = /(?:^|\s)__label__(\S+)/g;

export function isFastText(text: string): boolean {
  return /^\s*__label__[^\s,;|"]+[ \t]+\S/.test(text.slice(0, 4096));
}

/** The same lines as a label, a tab and a text. If some line has several labels, each line's are a JSON array. */
export function fastTextAsTabs(blocks: readonly Block[]): Block[] {
  const labelsOf = (line: string): string[] => Array.from(line.matchAll(LABEL), ([, label]) => label);
  const hasSets = blocks.some(({ text }) => text.split("\n").some((line) => labelsOf(line).length > 1));
  const asTabs = (line: string): string => {
    const labels = labelsOf(line);
    return `${hasSets ? JSON.stringify(labels) : (labels[0] ?? "")}\t${line.replace(LABEL, "").replaceAll("\t", " ")}`;
  };
  return blocks.map(({ text, line }) => ({
    text: text.replace(/[^\n]*\n/g, (own) => (/\S/.test(own) ? `${asTabs(own.slice(0, -1))}\n` : own)),
    line,
  }));
}
