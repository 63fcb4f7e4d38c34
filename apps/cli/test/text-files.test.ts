// Files of messages as they are published: with bare quotes, with no header, and in fastText's format.
import { parseCsv } from "@svm/data";
import { expect, test } from "vitest";
import { expectRefusal } from "../../../test-support/checks.js";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { svm, json, write } = scratchFolder();
const MESSAGES = Array.from({ length: 60 }, (_, k) =>
  k % 2 ? ["spam", `win a free prize now, call ${k}`] : ["ham", `see you at home, at ${k} or so`],
);
const predicted = async (text) => {
  const { stdout, stderr } = await svm(["predict", "m.json", "-"], text);
  return stdout ? stdout.trim().split("\n").slice(1) : stderr;
};

test.each([
  [['"Keep it up', "fine", '"Hi" she said']],
  [['"Keep it up', "fine", 'and so on"']],
  [["fine", '"All of it"', '"']],
])("the quotes of a tab-separated file are text in %j", (texts) => {
  const { rows, dialect } = parseCsv(`label\ttext\n${texts.map((text) => `ham\t${text}\n`).join("")}`);
  expect([rows.map(({ text }) => text), dialect.quotes]).toEqual([texts, false]);
});

test("a tab-separated file may still quote its cells, and is refused if it breaks one", () => {
  const { rows } = parseCsv('a\tb\n1\t"x\ny"\n2\t"say ""hi"""\n3\t"p\tq"\n');
  expect(rows.map(({ b }) => b)).toEqual(["x\ny", 'say "hi"', "p\tq"]);
  expectRefusal(() => parseCsv(`"a"\t"b"\n${'1\t"x"\n'.repeat(20)}2\t"cut`), "INVALID_FILE", /line 22.*never closed/);
});

test.each([
  ["tabs", ([label, text]) => `${label}\t${text}`, "1"],
  ["commas", ([label, text]) => `${label},"${text}"`, "1"],
  ["the label last", ([label, text]) => `${text};${label}`, "2"],
])("after training on %s with no header, bare messages predict", async (_, lineOf, target) => {
  write("train", MESSAGES.map(lineOf).join("\n"));
  await json("train", "train", "--target", target, "-o", "m.json");
  expect(await predicted("free prize\n")).toEqual(["spam"]);
  expect(await predicted("win, win\nsee you, at home\n")).toEqual(["spam", "ham"]);
  expect(await predicted('#1 prize; call now, free\n"see you at home\n1,000 free prize\n')).toEqual([
    "spam",
    "ham",
    "spam",
  ]);
  expect(await predicted("win a free prize,ok\nok,win a free prize\n")).toEqual(["spam", "spam"]);
  expect(await predicted("win a free prize; hi, you; hi\n".repeat(12))).toEqual(new Array(12).fill("spam"));
  write("few", MESSAGES.slice(0, 2).map(lineOf).join("\n"));
  expect(await json("evaluate", "m.json", "few")).toMatchObject({ rows: 2, accuracy: 1 });
});

test("fastText's format", async () => {
  const file = fixturePath("defaults/23-fasttext.txt");
  const { test: scores } = await json("train", file, "--test", file, "-o", "m.json");
  expect(scores).toMatchObject({ rows: 200, accuracy: 1, classes: ["billing", "shipping", "tech"] });
  expect(await predicted("my payment receipt, please\nthe courier\n")).toEqual(["billing", "shipping"]);
  expect(await predicted("message,id\nmy payment,1\n")).toMatch(/lacks the column "text"/);
  expect(parseCsv('__label__a __label__b "one,\ttwo\n\nthree __label__c\n')).toMatchObject({
    rows: [
      { label: '["a","b"]', text: '"one, two' },
      { label: '["c"]', text: "three" },
    ],
    lines: [1, 3],
  });
});
