import { expect, test } from "vitest";
import { expectRefusal } from "../../../test-support/checks.js";
import { detectFormat, parseCsv } from "../src/index.js";

// The expected table is the column names and then each row, as JSON without its quotes and outer brackets.
test.each(
  [
    ["one row", "a,b\n1,x", "[a,b],[1,x]"],
    ["one row and no header", "1,2,3", "[column1,column2,column3],[1,2,3]"],
    ["one row with words and no header", "x,y,3", "[column1,column2,column3],[x,y,3]"],
    ["bars inside cells and no header", "x|y,1\nz|w,2", "[column1,column2],[x|y,1],[z|w,2]"],
    ["a name that means no value", "id,Na\nx,1", "[column1,column2],[id,null],[x,1]", "AMBIGUOUS_HEADER"],
    ["one column", "x\n1\n2", "[x],[1],[2]"],
    ["one column of names", "full name\nAnn Lee\nBo Yu", "[full name],[Ann Lee],[Bo Yu]"],
    ["one column of rooms", "room\nRoom 1\nRoom 2", "[room],[Room 1],[Room 2]"],
    ["one column with decimal commas", "body mass\n1,5\n2\n3,25", "[body mass],[1.5],[2],[3.25]"],
    ["one column of dates", "day\n11 Nov 2007\n12 Nov 2007", "[day],[2007-11-11],[2007-11-12]"],
    ["one column that could be two", "x\n1,5\n2,5", "[x],[1.5],[2.5]", "AMBIGUOUS_SEPARATOR"],
    ["only words", "name,city\nAnn,Oslo\nBo,Rome", "[name,city],[Ann,Oslo],[Bo,Rome]"],
    ["only words and no header", "a,x\nb,x\na,y", "[column1,column2],[a,x],[b,x],[a,y]", "AMBIGUOUS_HEADER"],
    ["years as names", "land,2019,2020\nA,5,3\nB,1,7", "[land,2019,2020],[A,5,3],[B,1,7]", "AMBIGUOUS_HEADER"],
    ["a blank name", ",a\n0,5\n1,6", "[column1,a],[0,5],[1,6]"],
    ["a column called #", "#,a\n1,5\n2,6", "[#,a],[1,5],[2,6]"],
    ["colours", "c,n\n#fff,1\n#000,2", "[c,n],[#fff,1],[#000,2]"],
    ["repeated names", "a,a,a_2\n1,2,3", "[a,a_3,a_2],[1,2,3]", "DUPLICATE_COLUMN"],
    ["an empty named column", "a,b,\n1,,\n2,,", "[a,b],[1,null],[2,null]"],
    ["lists inside cells", "a,b\nx,1;2;3\ny,4;5;6", "[a,b],[x,1;2;3],[y,4;5;6]"],
    ["commas in names", "a, mm;b, mm\n1,5;2,5", "[a, mm,b, mm],[1.5,2.5]"],
    ["details above two columns", "By,Ann\nRows,2\n\na,b\nx,1\ny,2", "[a,b],[x,1],[y,2]", "SKIPPED_TITLE"],
    ["a title above words", "People\nname,city\nAnn,Oslo", "[name,city],[Ann,Oslo]", "SKIPPED_TITLE"],
    ["a category called Total", "a,b\nTotal,1\nx,2\nTotal,3", "[a,b],[Total,1],[x,2],[Total,3]"],
    ["an inch mark", 'a,b\n5" nail,1', "[a,b],[5\\ nail,1]"],
    ["two stray quotes", 'a,b\n"x,1\ny",2\nz,3', "[a,b],[x,1\\ny,2],[z,3]", "QUOTED_ROWS"],
    ["stray quotes and spaces", 'a, b\n"x, 1\ny", 2\nz, 3', "[a,b],[x, 1\\ny,2],[z,3]", "QUOTED_ROWS"],
    ["a sentence with a line break", 'a,b\n"I do, but not\nnow",2\nz,3', "[a,b],[I do, but not\\nnow,2],[z,3]"],
    ["a separator on the wrong line for a row", 'a,b\n"x\ny,1",2\nz,3', "[a,b],[x\\ny,1,2],[z,3]"],
  ].map(([name, text, table, ...codes]) => [name, text, table, codes]),
)("%s", (_, text, table, codes) => {
  const { columns, rows, warnings } = parseCsv(text);
  const found = JSON.stringify([columns, ...rows.map((row) => columns.map((name) => row[name]))]);
  expect([found.replaceAll('"', "").slice(1, -1), warnings.map(({ code }) => code)]).toEqual([table, codes]);
});

test("lines are counted through titles, blank lines and quotes, and the dialect can be given back", () => {
  const text = 'Title\r\n\r\na;b\r\n"x\r\ny";1,5\r\n\r\nz;2\r\n';
  const { lines, dialect, rows } = parseCsv(text);
  expect(lines).toEqual([4, 7]);
  expect(dialect).toEqual({ separator: ";", decimal: ",", header: true, skipLines: 2, encoding: "utf-8" });
  expect(parseCsv(text, dialect)).toMatchObject({ rows, lines, warnings: [] });
});

test("expected names find the header", () => {
  expect(parseCsv("Made,by\n7,Y\n1,2\n3,4", { names: [" y"] }).rows[0]).toEqual({ 7: 1, Y: 2 });
});

test("options overrule what the text suggests", () => {
  expect(parseCsv("1:2\n3:4", { separator: ":", header: true }).rows).toEqual([{ 1: 3, 2: 4 }]);
  expect(parseCsv("a,b", { header: false }).rows).toEqual([{ column1: "a", column2: "b" }]);
});

test("any name is safe", () => {
  const [row] = parseCsv("__proto__,constructor\nx,1").rows;
  expect([JSON.stringify(row), Object.getPrototypeOf(row)]).toEqual([
    '{"__proto__":"x","constructor":1}',
    Object.prototype,
  ]);
});

test("encodings are found, doubted or told", () => {
  const read = (text, options = {}) => parseCsv(Buffer.from(`a,b\n${text},1`, "latin1"), options);
  expect(read("\x93caf\xe9\x94")).toMatchObject({ rows: [{ a: "“café”" }], warnings: [{ code: "DOUBTFUL_ENCODING" }] });
  expect(read("\xcc\xe8\xf0").warnings).toMatchObject([{ code: "DOUBTFUL_ENCODING" }]);
  expect(read("\xcc\xe8\xf0", { encoding: "windows-1251" })).toMatchObject({ rows: [{ a: "Мир" }], warnings: [] });
});

test.each([
  ["", /empty/],
  [" \n,,\n", /empty/],
  ["a,b\n", /no rows.*header: false/],
  ["a,b,c\n1,2,3\n4,5\n6,7,8", /line 3.*2 cells.*has 3/],
  ["a,b,c\n1,2,3\n4,5", /line 3/],
  ["a,b,c\n1,2\n4,5\n6,7", /line 2/],
  ["a,b\n1,2\n3,4,5\n6,7", /line 3.*quotes/],
  ["a,b\n1,2,5\n3,4\n6,7,5\n8,9,5", /line 2/],
  ["a,b\n1,5,2,5\n3,5,4,5\n5,5,6,5", /line 2/],
  ["a,b,c\nx,1,2\ny\nz,3,4", /line 3/],
  ["1,2,3\n4\n5,6,7", /line 2/],
  ['a,b\n1,2\n"x,3\n4,5', /line 3.*never closed/],
  ['a,b\n"x,3\n"y",4\n4,5', /line 2.*closing quote.*quotes: false/],
  ['[{"a": 1}]', /JSON/],
  ["1 1:2 2:3 4:5", /LIBSVM/],
  [Buffer.from("PK\x03\x04\x14"), /xlsx/],
  [Buffer.from([0x1f, 0x8b, 8]), /gzip/],
  [Uint8Array.from({ length: 999 }, (_, k) => k * 7), /binary/],
])("%j is refused", (input, pattern) => {
  expectRefusal(() => parseCsv(input), "INVALID_FILE", pattern);
});

test.each([
  { separator: "ab" },
  { encoding: "runes" },
  { skipLines: -1 },
  { text: "a" },
  { text: ["a"], numbers: ["A"] },
])("the options %j are refused", (options) => void expectRefusal(() => parseCsv("a\n1", options), "INVALID_OPTION"));

test.each([
  ["libsvm", "# a, b\n1 1:2 # c, d\n"],
  ["libsvm", "1\n-1\n"],
  ["libsvm", "1 12:30\n-1 10:15\n"],
  ["libsvm", "1 1:2,5 2:3\n"],
  ["libsvm", "1,2 1:3\n"],
  ["libsvm", "cat 1:2\n"],
  ["libsvm", "1:0.5 2:1\n"],
  ["libsvm", "1 qid:3 1:2\nbroken\n"],
  ["libsvm", Buffer.from("\ufeff1 1:2\n", "utf16le")],
  ["csv", "x\n1\n2\n"],
  ["csv", "1 2 3\n"],
  ["csv", "1,12:30\n"],
  ["csv", "12:30,1\n"],
  ["csv", "2024-01-01 12:30,5\n"],
  ["csv", "n\tat\n1\t12:30\n2\t12:45\n"],
  ["csv", "n\tscore\n1\t3:1\n2\t0:2\n"],
  ["csv", Buffer.from("PK\x03\x04")],
])("%s: %j", (format, input) => {
  expect(detectFormat(input)).toBe(format);
});
