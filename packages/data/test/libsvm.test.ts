import { readFileSync } from "node:fs";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectRefusal } from "../../../test-support/checks.js";
import { fixturePath, readCases } from "../../../test-support/data.js";
import { anyOf, forAll } from "../../../test-support/properties.js";
import { formatLibsvm, parseLibsvm, parseLibsvmStream, SvmError } from "../src/index.js";

const cases = readCases("files.json").filter(({ format }) => format === "libsvm-data");

test.each(cases)("$file", ({ file, expect: expected }) => {
  const parse = () => parseLibsvm(readFileSync(fixturePath(`files/${file}`)), expected.options);
  if (file.endsWith(".gz")) return void expectRefusal(parse, "INVALID_FILE", /gzip/);
  if (expected.error) {
    const phrases = expected.error.replace("not supported", "data is not supported").split(", ");
    return void expectRefusal(parse, "INVALID_FILE", ...phrases);
  }
  const { X, y, zeroBased } = parse();
  expect(y).toEqual(expected.y);
  expect(zeroBased).toBe(file.startsWith("zero-based"));
  if (expected.X) expect(X.toRows()).toEqual(expected.X);
  else
    expect([X.cols, [...X.indices].map((column, at) => [column, X.values[at]])]).toEqual([
      expected.nFeatures,
      expected.rows.flat(),
    ]);
});

test.each([
  ["CR line ends", "1 1:2\r-1 2:3\r"],
  ["tabs and stray spaces", "  1\t1:2 \n-1   2:3\t\n"],
  ["no-break spaces", "1\u00a01:2\n-1\u00a02:3\n"],
  ["a DOS end mark", "1 1:2\r\n-1 2:3\r\n\x1a"],
  ["two files with byte-order marks, joined", "\uFEFF1 1:2\n\uFEFF-1 2:3"],
  ["big-endian UTF-16", Buffer.from("\uFEFF1 1:2\n-1 2:3", "utf16le").swap16()],
])("%s", (_, input) => {
  const { X, y } = parseLibsvm(input);
  expect([X.toRows(), y]).toEqual([
    [
      [2, 0],
      [0, 3],
    ],
    [1, -1],
  ]);
});

test.each([
  ["1 1:2\r\n\r\n1 1:", /line 3.*no value/],
  ["1 1:2,5", /decimal point/],
  ["1 1:0x10", /not a number/],
  ["1 1:1.2.3", /not a number/],
  ["1 1:1e999", /non-finite/],
  ["cat 1:2", /label "cat"/],
  ["1 1:2 qid:3", /right after the label/],
  ["1 qid:a 1:2", /whole number/],
  ["1 1:2\n1 qid:3 1:2", /line 2.*every row/],
  ["1 1: 2:3", /no value/],
  ["1 -1:2", /not index:value/],
  ["1 4294967297:2", /limit/],
])("%j is refused", (text, pattern) => {
  expectRefusal(() => parseLibsvm(text), "INVALID_FILE", pattern);
});

test("index 0 is refused in a file that should count from 1", () => {
  expectRefusal(() => parseLibsvm("1 1:1\n1 0:1", { zeroBased: false }), "INVALID_FILE", /line 2.*zero-based/);
});

test("what is written reads back to the same bits", () => {
  forAll({ zeroBased: anyOf(true, false) }, 100, ({ seed, zeroBased }) => {
    const random = new Random(seed);
    const number = () =>
      Number((random.normal() * 10 ** (random.integer(40) - 20)).toPrecision(1 + random.integer(17)));
    const X = Array.from({ length: 20 }, () => [number(), 0, number(), number()]);
    const y = X.map(number);
    const read = parseLibsvm(formatLibsvm(X, y, { zeroBased }));
    expect([read.X.toRows(), read.y, read.zeroBased]).toEqual([X, y, zeroBased]);
  });
});

test("damaged text gives data or an SvmError", () => {
  forAll({}, 2000, ({ seed }) => {
    const random = new Random(seed);
    const bytes = Buffer.from("1 1:1 3:0.5\n+1 2:2e1 # note\n-1 1:-1 3:-.25\n");
    for (let k = 0; k < 3; k++)
      bytes[random.integer(bytes.length)] = Buffer.from("0 :\n\r.e-#,\0\xff", "latin1")[random.integer(12)];
    let result;
    try {
      result = parseLibsvm(bytes);
    } catch (error) {
      return expect(error).toBeInstanceOf(SvmError);
    }
    expect([...result.X.values, ...result.y].every(Number.isFinite)).toBe(true);
  });
});

test.each([
  ["LF", "\n", "utf8", 65536],
  ["CR LF", "\r\n", "utf8", 1048577],
  ["CR", "\r", "utf8", 99991],
  ["UTF-16", "\r\n", "utf16le", 4099],
])("a stream with %s gives the rows of the whole text, and counts its lines", async (_, end, encoding, size) => {
  const X = Array.from({ length: 60000 }, (_, row) => [row / 7, 0, row + 0.123456789]);
  const text = `\uFEFF${formatLibsvm(X, [...X.keys()]).replaceAll("\n", end)}`;
  const read = async (source) => {
    const bytes = Buffer.from(source, encoding);
    const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, k) =>
      bytes.subarray(1 + k * size, 1 + (k + 1) * size),
    );
    const batches = [];
    for await (const batch of parseLibsvmStream([bytes.subarray(0, 1), ...pieces])) batches.push(batch);
    return batches;
  };
  const batches = await read(text);
  expect(batches.length).toBeGreaterThan(1);
  expect(JSON.stringify(batches.flatMap((batch) => batch.X.toRows())) === JSON.stringify(X)).toBe(true);
  await expect(read(`${text}1 x`)).rejects.toThrow(/^line 60001: /);
  await expect(read("\uFEFF# nothing")).rejects.toThrow(/no rows/);
});
