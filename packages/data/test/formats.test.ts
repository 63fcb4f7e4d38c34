import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { expectRefusal } from "../../../test-support/checks.js";
import { fixturePath } from "../../../test-support/data.js";
import {
  identifyFormat,
  parseArff,
  parseCsv,
  parseJsonl,
  parseLibsvm,
  parseNpy,
  tableFromObjects,
} from "../src/index.js";

const file = (name) => readFileSync(fixturePath(`formats/${name}`));
const plants = parseCsv(file("plants.csv"));
const X = parseCsv(file("X.csv")).rows.map(({ a, b, c }) => [a, b, c]);

test("each format is known by its content", () => {
  const names = ["plants.csv", "plants.jsonl", "plants.json", "sparse.arff", "X.npy", "plants.parquet", "signs.svm"];
  expect(names.map((name) => identifyFormat(file(name)))).toEqual([
    "csv",
    "jsonl",
    "jsonl",
    "arff",
    "npy",
    "parquet",
    "libsvm",
  ]);
  const texts = [
    "% a comment\n\n@RELATION x",
    "% of total,b\n1,2",
    "[a],b\n1,2",
    "1, 4 1:0.5 4:1",
    "1, 4, 12:30\n2, 5, 9:15",
  ];
  expect(texts.map(identifyFormat)).toEqual(["arff", "csv", "csv", "libsvm", "csv"]);
});

describe("JSON", () => {
  test.each(["plants.jsonl", "plants.json"])("%s from pandas has the CSV file's cells", (name) => {
    const { columns, rows, warnings } = parseJsonl(file(name));
    expect([columns, warnings]).toEqual([plants.columns, []]);
    expect(rows.map((row) => ({ ...row, sown: row.sown.slice(0, 10) }))).toEqual(plants.rows);
  });

  test("takes objects across lines, nested ones, Python's NaN and long whole numbers", () => {
    const text =
      '\ufeff{"id": 12345678901234567891, "u": {"age": NaN}}\r\n\r\n{\n"id": 1234567890123456, "u": null, "v": [1.5],"s": "}\\" NaN"}\n{"__proto__": "N/A"}';
    const { columns, rows, lines } = parseJsonl(Buffer.from(text, "utf16le"));
    expect([columns, lines]).toEqual([
      ["id", "u.age", "v", "s", "__proto__"],
      [1, 3, 5],
    ]);
    expect(rows.map(Object.values)).toEqual([
      ["12345678901234567891", null],
      [1234567890123456, null, [1.5], '}" NaN'],
      [null],
    ]);
  });

  test.each([
    ['{"a": 1}\n{"a": 2', /line 2: .*cut off/],
    ['{"a": 1}\n{"a": "x}\n{"a": "y"}', /line 2/],
    ['{"a": 1}\n\n{a: 2}', /line 3: .*not valid JSON/],
    ['[{"a": 1},\n{"a": 2}', /line 2: the array is never closed/],
    ['{"a": 1}\n{"a": 2, "b": {"c": 1, "c": 2}}', /line 2: .*key twice/],
    ['{"a.b": 1, "a": {"b": 2}}', /line 1: .*"a.b"/],
    ["[[1, 2]]", /line 1: expected an object/],
    ['{"data": [{"a": 1}]}', /whole table/],
    ['{"a": {"0": 1, "1": 2}}', /whole table/],
    [`{"a": ${"[".repeat(100_000)}`, /nested/],
    ["[]", /no rows/],
  ])("refusal %#", (text, cause) => void expectRefusal(() => parseJsonl(text), "INVALID_FILE", cause));

  test("comments and a Markdown fence around the rows are passed over", () => {
    const text = '```json\n// exported today\n{"a": 1}\n# more\n{"a": 2}\n```';
    expect([identifyFormat(text), parseJsonl(text).lines]).toEqual(["jsonl", [3, 5]]);
  });

  test("a misspelt key is named", () => {
    const { warnings } = parseJsonl(`${'{"size": 1, "a": 2}\n'.repeat(5)}{"szie": 1, "a": 2}`);
    expect(warnings).toMatchObject([{ code: "RARE_KEY", line: 6, message: expect.stringMatching(/"szie".*"size"/) }]);
  });

  test("objects in memory may hold dates, BigInts and typed arrays", () => {
    const { rows } = tableFromObjects([{ a: new Date(0), b: 5n, c: Float32Array.of(0.5), d: -999 }], {
      missing: ["-999"],
    });
    expect(rows).toEqual([{ a: "1970-01-01", b: 5, c: [0.5], d: null }]);
  });
});

describe("ARFF", () => {
  const HEAD = "@relation r\n@attribute 'a b' real\n@attribute c {x,y}\n@data\n";

  test.each(["plants.arff", "sparse.arff"])("%s from Weka has the CSV file's cells", (name) => {
    expect(parseArff(file(name))).toMatchObject({
      columns: plants.columns,
      rows: plants.rows,
      isSparse: name === "sparse.arff",
    });
  });

  test("takes escapes, date patterns, numbered categories, comments and weights", () => {
    const arff = parseArff(
      `@RELATION r\r@ATTRIBUTE s STRING % c\r@attribute d date "dd/MM/yyyy HH:mm"\r@attribute\tk{ 1, 2,5 }\r@DATA\r'it\\'s, 5%\\n!'\t"01/02/2024 09:30", 5 % c\r?,?,1,{2}`,
    );
    expect(arff.rows).toEqual([
      { s: "it's, 5%\n!", d: "2024-02-01T09:30:00", k: 5 },
      { s: null, d: null, k: 1 },
    ]);
    expect([arff.lines, arff.categories.get("k"), arff.weights]).toEqual([
      [6, 7],
      [1, 2, 5],
      [1, 2],
    ]);
  });

  test("a sparse file becomes a sparse matrix, in which an absent category is the first", () => {
    const { X, y } = parseArff(`${HEAD}{0 2.5,1 y}\n{}`).toMatrix("c");
    expect([X.toRows(), y]).toEqual([
      [[2.5], [0]],
      ["y", "x"],
    ]);
    expectRefusal(() => parseArff(`${HEAD}{0 ?}`).toMatrix("c"), "INVALID_FILE", /line 5/);
  });

  test.each([
    [`${HEAD}1,x\n2`, /line 6: .*1 value for 2/],
    [`${HEAD}1,5,x`, /line 5: .*3 values/],
    [`${HEAD}1,z`, /line 5: "c" must be one of "x", "y"/],
    [`${HEAD}1e999,x`, /line 5: .*finite/],
    [`${HEAD}1,'x`, /line 5: .*never closed/],
    [`${HEAD}{0 1,1`, /line 5: .*cut off/],
    [`${HEAD}{0 1,2 x}`, /line 5: .*index "2"/],
    [`${HEAD}{0 1,0 2}`, /line 5: .*must rise/],
    ["@relation r\n@attribute d date yyyy-MM-dd\n@data\n2023-02-30", /line 4: .*date/],
    ["@relation r\n@attribute bag relational", /line 2: .*Flatten/],
    ["@relation r\n@attribute a real\n@attribute a real", /line 3: .*twice/],
    [HEAD, /no rows/],
  ])("refusal %#", (text, cause) => void expectRefusal(() => parseArff(text), "INVALID_FILE", cause));
});

describe(".npy", () => {
  const edited = (name, from, to) => Buffer.from(file(name).toString("latin1").replace(from, to), "latin1");

  test.each(["X.npy", "X-half.npy", "X-fortran.npy"])("%s from NumPy has the CSV file's numbers", (name) => {
    expect(
      parseNpy(file(name))
        .toMatrix()
        .toRows()
        .map((row) => row.map((value) => value + 0)),
    ).toEqual(X);
  });

  test("holds labels of any type", () => {
    const { rows } = parseCsv(file("X.csv"));
    expect(parseNpy(file("fate.npy")).values).toEqual(rows.map(({ fate }) => fate));
    expect(Array.from(parseNpy(file("size.npy")).values)).toEqual(rows.map(({ size }) => size));
    expect(parseNpy(file("signs.npy")).values).toEqual(X.flat().map((value) => value > 0.5));
  });

  test("a file that is cut anywhere is refused with its byte", () => {
    const bytes = file("X.npy");
    for (let end = 0; end < bytes.length; end++)
      expectRefusal(() => parseNpy(bytes.subarray(0, end)), "INVALID_FILE", /^byte \d+/);
  });

  test.each([
    [file("pickled.npy"), /pickled/],
    [file("fate.npy"), /text/],
    [Buffer.concat([file("X.npy"), file("X.npy")]), /byte 488: .*one array/],
    [edited("X.npy", "(30, 3), }   ", "(10, 3, 3), }"), /3 dimensions/],
    [edited("X.npy", "(30, 3), }          ", "(300000000000, 3), }"), /cut off/],
    [edited("X.npy", "<f4", "<c8"), /"<c8"/],
    [edited("X.npy", /.{4}$/s, "\0\0\xc0\x7f"), /byte 484: .*row 29, column 2.*NaN/],
  ])("refusal %#", (bytes, cause) => void expectRefusal(() => parseNpy(bytes).toMatrix(), "INVALID_FILE", cause));
});

test("multi-label LIBSVM text from scikit-learn has each row's labels, or none", () => {
  const data = parseLibsvm(file("signs.svm"), { multiLabel: true });
  expect(data.y).toEqual(X.map((row) => [0, 1, 2].filter((k) => row[k] > 0.5)));
  expect(data.X.toRows()).toEqual(X);
  expect(parseLibsvm("1, 4 1:2\n3", { multiLabel: true }).y).toEqual([[1, 4], [3]]);
  expectRefusal(() => parseLibsvm("1, 4 1:2"), "INVALID_FILE", /several labels.*multiLabel/);
  expectRefusal(() => parseLibsvm("1,2 1:1\n1 4 1:2", { multiLabel: true }), "INVALID_FILE", /line 2/);
});

// The first six are examples in the documentation of Java's SimpleDateFormat.
test.each([
  ["EEE, MMM d, ''yy", "Wed, Jul 4, '01", "2001-07-04"],
  ["h:mm a", "12:08 PM", "12:08:00"],
  ["EEE, d MMM yyyy HH:mm:ss Z", "Wed, 4 Jul 2001 12:08:56 -0700", "2001-07-04T12:08:56-07:00"],
  ["yyMMddHHmmssZ", "010704120856-0700", "2001-07-04T12:08:56-07:00"],
  ["yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "2001-07-04T12:08:56.235-07:00", "2001-07-04T12:08:56.235-07:00"],
  ["hh 'o''clock' a", "12 o'clock PM", "12:00:00"],
  ["EEE MMM dd HH:mm:ss zzz yyyy", "Wed Jul 04 12:08:56 PDT 2001", "2001-07-04T12:08:56-07:00"],
  ["yy/MM/dd", "24/01/05", "2024-01-05"],
  ["d/M/yy", "1/2/55", "1955-02-01"],
  ["MMMM yyyy", "March 2020", "2020-03-01"],
  ["yyyyDDD", "2020060", "2020-02-29"],
  ["dd.MM.yyyy kk:mm", "01.02.2020 24:30", "2020-02-01T00:30:00"],
  ["yy/MM/dd", "24/02/30", undefined],
  ["yy/MM/dd", "2024-02-03", undefined],
])("the ARFF date pattern %s reads %s", (pattern, text, expected) => {
  const read = () => parseArff(`@relation r\n@attribute d date "${pattern}"\n@data\n"${text}"`).rows;
  if (expected) expect(read()).toEqual([{ d: expected }]);
  else expect(read).toThrow(/line 4.*a date as yy\/MM\/dd/);
});

test("JSON's columns keep the order of its text", () => {
  const { columns } = parseJsonl('{"b":[{"x":1}],"2":{"z":"\\":","1":1},"a":1}\n{"b":[],"c":1,"0":1}');
  expect(columns).toEqual(["b", "2.z", "2.1", "a", "c", "0"]);
});
