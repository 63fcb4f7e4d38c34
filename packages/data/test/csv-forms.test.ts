import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { lacksSharedData, sharedPath } from "../../../test-support/data.js";
import { detectFormat, parseCsv, parseCsvStream, parseLibsvm } from "../src/index.js";

const read = (name) => readFileSync(sharedPath(`data/${name}`), "utf8");
const write = (table, separator = ",") => table.map((cells) => `${cells.join(separator)}\n`).join("");
const isNumber = (cell) => /^-?[\d.]+(e-\d+)?$/.test(cell);
const edit = (table, change) => table.map((cells) => cells.map(change));
const inNumbers = (table, change) => edit(table, (cell) => (isNumber(cell) ? change(cell) : cell));
const quoted = (table) => edit(table, (cell) => `"${cell}"`);
const commas = (table) => inNumbers(table, (cell) => cell.replace(".", ","));
const grouped = (table, mark) => inNumbers(table, (cell) => cell.replace(/^(\d)(\d{3})$/, `$1${mark}$2`));
const padded = (table, ...cells) => table[0].map((_, k) => cells[k] ?? "");
const utf16 = (text) => Buffer.from(text, "utf16le");

const TEXT_FORMS = {
  "as it is": (text) => text,
  "CR LF": (text) => text.replaceAll("\n", "\r\n"),
  CR: (text) => text.replaceAll("\n", "\r"),
  "CR CR LF": (text) => text.replaceAll("\n", "\r\r\n"),
  "mixed line ends": (text) => text.replace(/\n/g, (_, at) => ["\n", "\r\n", "\r"][at % 3]),
  "no last line end": (text) => text.trimEnd(),
  "blank lines": (text) => `\n \n${text.replace("\n", "\n\n\t\n")}\n\n`,
  "spaces at the ends of lines": (text) => text.replaceAll("\n", "  \n "),
  comments: (text) => `# Saved by hand, twice\n# 2024\n${text}# The end\n`,
  "a byte-order mark": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16": (text) => utf16(`\ufeff${text}`),
  "big-endian UTF-16": (text) => utf16(`\ufeff${text}`).swap16(),
  "a DOS end mark": (text) => `${text}\x1a`,
};

/** Each makes a file from rows of cells, and lists the warnings that it earns. */
const TABLE_FORMS = [
  ...Object.entries(TEXT_FORMS).map(([name, form]) => [name, (table) => form(write(table))]),
  ["UTF-16 without a mark", (table) => utf16(write(table))],
  ["semicolons", (table) => write(table, ";")],
  ["tabs", (table) => write(table, "\t")],
  ["bars", (table) => write(table, " | ")],
  ["single spaces", (table) => write(table, " ")],
  [
    "aligned columns",
    (table) =>
      write(
        edit(table, (cell) => cell.padStart(20)),
        "",
      ),
  ],
  ["spaces and quotes", (table) => write(quoted(table), "  ")],
  ["a sep= line", (table) => `sep=;\r\n${write(table, ";")}`],
  ["decimal commas", (table) => write(commas(table), ";")],
  ["decimal commas and tabs", (table) => write(commas(table), "\t")],
  ["decimal commas and spaces", (table) => write(commas(table), " ")],
  ["quoted decimal commas", (table) => write(quoted(commas(table)))],
  ["thousands commas", (table) => write(quoted(grouped(table, ",")))],
  ["thousands points", (table) => write(grouped(commas(table), "."), ";")],
  ["thousands spaces", (table) => write(grouped(commas(table), " "), ";")],
  ["thousands narrow spaces", (table) => write(grouped(commas(table), "\u202f"), ";")],
  ["thousands apostrophes", (table) => write(grouped(table, "’"), ";")],
  [
    "Windows-1252",
    (table) =>
      Buffer.from(
        write(
          inNumbers(commas(table), (cell) => `${cell}\xa0\x80`),
          ";",
        ),
        "latin1",
      ),
    "DOUBTFUL_ENCODING",
  ],
  ["trailing minus", (table) => write(inNumbers(table, (cell) => cell.replace(/^-(.*)/, "$1-")))],
  ["a rule", (table) => write([table[0], padded(table, "", "-"), ...table.slice(1)]), "SKIPPED_UNITS"],
  ["Unicode minus", (table) => write(table).replaceAll("-", "−")],
  ["accounting", (table) => write(inNumbers(table, (cell) => (cell[0] === "-" ? `($${cell.slice(1)})` : `$${cell}`)))],
  ["exponents", (table) => write(inNumbers(table, (cell) => Number(cell).toExponential().toUpperCase()))],
  ["stray spaces", (table) => write(table, " , ")],
  ["spaces outside quotes", (table) => write(quoted(table), " , ")],
  ["trailing separators", (table) => write(table).replaceAll("\n", ",,\n")],
  ["trailing separators in rows only", (table) => write(table.map((cells, k) => (k ? [...cells, ""] : cells)))],
  ["a trailing separator in the header only", (table) => write(table).replace("\n", ",\n")],
  ["rows of separators", (table) => write([...table.slice(0, 9), padded(table), ...table.slice(9), padded(table)])],
  ["other missing words", (table) => write(table).replaceAll("NA", (_, at) => ["", "?", "#N/A", "NULL"][at % 4])],
  ["a code fence", (table) => `\`\`\`csv\n${write(table)}\`\`\`\n`],
  ["a header as a comment", (table) => `# ${write(table)}`],
  ["a title", (table) => `"Field" data, 2007 to 2009\n\n${write(table)}`, "SKIPPED_TITLE"],
  [
    "a padded title",
    (table) => write([padded(table, "Data"), padded(table, "Rows", "344"), ...table]),
    "SKIPPED_TITLE",
  ],
  ["group names", (table) => write([padded(table, "Who", "", "Size"), ...table]), "SKIPPED_TITLE"],
  ["units", (table) => write([table[0], padded(table, "", "", "mm", "mm"), ...table.slice(1)]), "SKIPPED_UNITS"],
  ["a repeated header", (table) => write([...table.slice(0, 99), table[0], ...table.slice(99)]), "REPEATED_HEADER"],
  ["a total", (table) => write([...table, padded(table, "Total", "", "15021.3")]), "SKIPPED_FOOTER"],
  ["a note below", (table) => `${write(table)}\nCollected by the station, 2009\n`, "SKIPPED_FOOTER"],
];

const TABLES = {
  "penguins.csv": () =>
    read("penguins.csv")
      .trim()
      .split("\n")
      .map((line) => line.split(",")),
  "heart_scale as a table": () => {
    const { X, y } = parseLibsvm(read("heart_scale"));
    const rows = X.toRows().map((row, k) => [y[k], ...row].map(String));
    return [rows[0].map((_, k) => `x${k}`), ...rows];
  },
};

const valuesOf = ({ rows }) => rows.map((row) => Object.values(row));
const cleanValues = (table) => edit(table.slice(1), (cell) => (cell === "NA" ? null : isNumber(cell) ? +cell : cell));

describe.skipIf(lacksSharedData).each(Object.keys(TABLES))("%s", (name) => {
  test.each(TABLE_FORMS.map(([title, form, ...codes]) => [title, form, codes]))("%s", async (_, form, codes) => {
    const table = TABLES[name]();
    const input = form(table);
    const data = parseCsv(input);
    expect(data.warnings.map(({ code }) => code)).toEqual(codes);
    expect(data.columns).toEqual(table[0]);
    expect(JSON.stringify(valuesOf(data))).toBe(JSON.stringify(cleanValues(table)));
    expect(detectFormat(input)).toBe("csv");
    expect(JSON.stringify((await parseCsvStream([input]).next()).value)).toBe(JSON.stringify(data));
  });

  test.each([",", ";", "\t", " "])("no header, with %j", (separator) => {
    const table = TABLES[name]();
    const data = parseCsv(write((separator === "," ? table : commas(table)).slice(1), separator));
    expect([data.columns[1], valuesOf(data), data.warnings]).toEqual(["column2", cleanValues(table), []]);
  });

  test("R's row names", () => {
    const table = TABLES[name]();
    const data = parseCsv(write(table.map((cells, k) => (k ? [`"${k}"`, ...cells] : cells))));
    expect([data.columns, data.warnings[0].code]).toEqual([["column1", ...table[0]], "ROW_NAMES"]);
    expect(valuesOf(data).map((row) => row.slice(1))).toEqual(cleanValues(table));
  });
});

describe.skipIf(lacksSharedData)("heart_scale", () => {
  test.each(Object.entries({ ...TEXT_FORMS, tabs: (text) => text.replaceAll(" ", "\t") }))("%s", (_, form) => {
    const input = form(read("heart_scale"));
    expect([detectFormat(input), parseLibsvm(input)]).toEqual(["libsvm", parseLibsvm(read("heart_scale"))]);
  });
});

test.skipIf(lacksSharedData).each([
  ["penguins_raw.csv", 344, { Stage: "Adult, 1 Egg Stage", "Date Egg": "2007-11-11", "Delta 15 N (o/oo)": null }],
  ["housing.csv", 20640, { longitude: -122.23, total_bedrooms: 129, ocean_proximity: "NEAR BAY" }],
])("%s is read with no warning", (name, count, first) => {
  const { rows, warnings } = parseCsv(read(name));
  expect([rows.length, warnings]).toEqual([count, []]);
  expect(rows[0]).toMatchObject(first);
});
