// What to tell someone whose line is not `label index:value index:value …`.

import { describe } from "@svm/linalg";

const NON_FINITE = /^[+-]?(nan|inf|infinity|[\d.]+e\+?\d+|\d{309,})$/i;
const FORM = 'A line looks like "1 3:0.5 7:2".';

/** `hasPairs`: whether an index:value pair follows the word. */
export function badLabel(word: string, hasPairs: boolean): string {
  const found = describe(word);
  if (word.includes("\0")) return "this is binary data, not text. Save it as UTF-8.";
  if (/^\d+:/.test(word)) return `missing label before ${found}. Put one first; for prediction any number will do.`;
  if (NON_FINITE.test(word)) return `the label ${found} is non-finite. Correct or drop the row.`;
  if (!hasPairs && /[,;]/.test(word)) return `${found} looks like CSV, not LIBSVM text. ${FORM}`;
  return `the label ${found} is not a number. ${FORM}`;
}

export function badPair(word: string): string {
  if (word.startsWith("qid:"))
    return `${describe(word)} must come right after the label, and hold a whole number of up to 15 digits.`;
  return `${describe(word)} is not index:value. ${FORM} Is the file cut off, or in another format?`;
}

export function badValue(word: string): string {
  const value = word.slice(word.indexOf(":") + 1);
  const found = describe(word);
  if (value === "") return `${found} has no value. Is the file cut off?`;
  if (NON_FINITE.test(value)) return `${found} has a non-finite value. Fill it in or drop the row.`;
  if (/^[+-]?\d+,\d+$/.test(value))
    return `${found} has a comma in its value. Use a decimal point and no thousands separator.`;
  return `the value in ${found} is not a number. ${FORM}`;
}
