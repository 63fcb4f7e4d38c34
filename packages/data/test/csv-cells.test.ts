import { expect, test } from "vitest";
import { parseCsv } from "../src/index.js";

/** Reads the cells as one column of a comma-separated file. */
function readColumn(cells, options = {}) {
  const { rows, warnings } = parseCsv(`id,x\n${cells.map((cell, k) => `${k},"${cell}"\n`).join("")}`, options);
  return { values: rows.map(({ x }) => x), warnings };
}

test.each([
  [
    ["1.234", "2.500"],
    [1.234, 2.5],
  ],
  [
    ["1,234", "2.5"],
    [1234, 2.5],
  ],
  [
    ["1,234", "2,5"],
    [1.234, 2.5],
  ],
  [
    ["1.234,5", "2.000"],
    [1234.5, 2000],
  ],
  [
    ["12,34,567", "1,000"],
    [1234567, 1000],
  ],
  [
    ["1 234", "1'234", "−5", "+.5", "1e3", "-0", "１２"],
    [1234, 1234, -5, 0.5, 1000, 0, 12],
  ],
  [
    ["$1,200.50", "($3)", "$(4)", "-$5", "$-6", "7"],
    [1200.5, -3, -4, -5, -6, 7],
  ],
  [
    ["1", "-", "n/a", "#DIV/0!", "Nan"],
    [1, null, null, null, null],
  ],
  [
    ["None", "-", "Na", "Nan", "NA", "Null"],
    ["None", "-", "Na", "Nan", null, null],
  ],
  [
    ["02134", "10001"],
    ["02134", "10001"],
  ],
  [
    ["12345678901234567890", "1"],
    ["12345678901234567890", "1"],
  ],
  [
    ["a", "b", "1"],
    ["a", "b", "1"],
  ],
  [
    ["1.2.3", "1.10.12", "12:30"],
    ["1.2.3", "1.10.12", "12:30"],
  ],
  [
    ["e\u0301", "a\xa0b", 'x ""y""'],
    ["é", "a b", 'x "y"'],
  ],
  [
    ["01/02/2024", "31/01/2024"],
    ["2024-02-01", "2024-01-31"],
  ],
  [
    ["1/2/24", "1/31/99"],
    ["2024-01-02", "1999-01-31"],
  ],
  [
    ["01.02.2024", "2024/2/3"],
    ["2024-02-01", "2024-02-03"],
  ],
  [
    ["11 Nov 2007", "Nov 12, 2007", "13-Nov-07"],
    ["2007-11-11", "2007-11-12", "2007-11-13"],
  ],
  [
    ["1/31/2024 12:05 AM", "2024-01-31 13:00:01.5+0100"],
    ["2024-01-31T00:05:00", "2024-01-31T13:00:01.5+01:00"],
  ],
  [
    ["Sun, 11 Nov 2007 08:00:00 GMT", "2007-11-11T08:00Z"],
    ["2007-11-11T08:00:00Z", "2007-11-11T08:00:00Z"],
  ],
])("%j is read with no warning", (cells, values) => {
  expect(readColumn(cells)).toEqual({ values, warnings: [] });
});

test.each([
  [["3,750", "12"], [3750, 12], "AMBIGUOUS_NUMBER", /line 2.*"3,750".*decimal: ","/],
  [["01/02/2024"], ["2024-01-02"], "AMBIGUOUS_DATE", /line 2.*dateOrder: "dmy"/],
  [["31/1/55"], ["2055-01-31"], "AMBIGUOUS_DATE", /century/],
  [["1", "2", "oops", "4", "5"], [1, 2, null, 4, 5], "STRAY_VALUE", /line 4.*"oops".*\(missing\)/],
  [["oops", "2", "3", "4"], [null, 2, 3, 4], "STRAY_VALUE", /line 2/],
  [["1", "2", "3", "1e999"], [1, 2, 3, null], "STRAY_VALUE", /finite/],
  [["1.5", "2.5", "3.5", "4,5"], [1.5, 2.5, 3.5, null], "STRAY_VALUE", /\(decimal\)/],
  [["$1", "$2", "$3", "€4"], [1, 2, 3, null], "STRAY_VALUE", /currency/],
  [["12.3%", "5 %", "0"], [0.123, 0.05, 0], "PERCENT_AS_SHARE", /"12.3%" was read as 0.123/],
  [["1", "None", "2"], [1, null, 2], "NONE_AS_MISSING", /line 3.*text: \["x"\]/],
  [[...Array(3).fill("2024-02-29"), "2023-02-29"], [...Array(3).fill("2024-02-29"), null], "STRAY_VALUE", /date/],
  [["1", "2", "3", "a", "b"], ["1", "2", "3", "a", "b"], "MIXED_COLUMN", /line 5.*numbers: \["x"\]/],
])("%j earns a warning", (cells, values, code, pattern) => {
  const warnings = [{ code, column: "x", line: expect.any(Number), message: expect.stringMatching(pattern) }];
  expect(readColumn(cells)).toMatchObject({ values, warnings });
});

test("a percentage without its sign is a stray", () => {
  const { values, warnings } = readColumn(["1%", "2%", "3%", "4"]);
  expect([values, warnings[1].code]).toEqual([[0.01, 0.02, 0.03, null], "STRAY_VALUE"]);
});

test.each([
  [{ decimal: "," }, ["3,750"], [3.75]],
  [{ decimal: "." }, ["3,750"], [3750]],
  [{ dateOrder: "dmy" }, ["01/02/2024"], ["2024-02-01"]],
  [{ missing: ["-999", "Unknown"] }, ["1", "-999", "unknown"], [1, null, null]],
  [{ text: [" X ", "absent"] }, ["1.0", "NA", "1 Nov 2007"], ["1.0", null, "1 Nov 2007"]],
  [{ numbers: ["X"] }, ["007", "8"], [7, 8]],
])("%j settles %j", (options, cells, values) => {
  expect(readColumn(cells, options)).toEqual({ values, warnings: [] });
});

test("a column asked for as numbers loses its words, with a warning", () => {
  const read = readColumn(["1", "a", "b"], { numbers: ["x"] });
  expect(read).toMatchObject({ values: [1, null, null], warnings: [{ code: "STRAY_VALUE" }] });
});

test("other columns settle what one leaves open", () => {
  const { rows, warnings } = parseCsv("a;b;c;d\n3.750;1,5;01/02/2024;02/20/2024\n");
  expect([rows, warnings]).toEqual([[{ a: 3750, b: 1.5, c: "2024-01-02", d: "2024-02-20" }], []]);
});

test("1.234 is in doubt among semicolons, and not among tabs", () => {
  expect(parseCsv("a;b\n1.234;1\n").warnings).toMatchObject([{ code: "AMBIGUOUS_NUMBER", column: "a" }]);
  expect(parseCsv("a\tb\n1.234\t1\n").warnings).toEqual([]);
});
