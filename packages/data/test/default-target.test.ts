import { parseCsv } from "@svm/data";
import { likelyTarget, openTable } from "@svm/data/internal";
import { Random } from "@svm/linalg";
import { defaultTarget } from "@svm/table";
import { expect, test } from "vitest";

const WORDS = "win free prize call now home later dinner see you soon love".split(" ");
const random = new Random(1);
const message = (length = 6) => Array.from({ length }, () => WORDS[random.integer(WORDS.length)]).join(" ");
const kind = (k) => (k < 50 ? "ham" : "spam");

test.each([
  ["a label and a message", (k) => [kind(k), message()], "column1"],
  ["a label and two words", (k) => [kind(k), message(2)], "column1"],
  [
    "a rating and a message that often repeats",
    (k) => [1 + (k % 5), `it was ${WORDS[k % 12]} to ${k % 30}`],
    "column1",
  ],
  ["an id, a label and a message", (k) => [1000 + k, kind(k), message()], "column2"],
  ["a message and a label", (k) => [message(), kind(k)], "column2"],
  ["features and a class with a long name", (k) => [k % 2, k / 7, `the fault of kind ${k % 25}`], "column3"],
  ["a category and a quantity", (k) => [kind(k), k / 7], "column2"],
  ["an id and a message", (k) => [1000 + k, message()], undefined],
])("the target of a file with no header and %s", (_, cellsOf, target) => {
  const text = Array.from({ length: 100 }, (_, k) => `${cellsOf(k).join("\t")}\n`).join("");
  expect(defaultTarget(parseCsv(text, { header: false }))).toBe(target);
  expect(likelyTarget(openTable({ bytes: Buffer.from(text), format: "csv" }, { header: false }))).toBe(target);
});
