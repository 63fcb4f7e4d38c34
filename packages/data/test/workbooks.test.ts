import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { fixturePath } from "../../../test-support/data.js";
import { identifyFormat, parseCsv } from "../src/index.js";
import { openTable, readForTraining, readWorkbook } from "../src/internal.js";

const file = (name) => readFileSync(fixturePath(`workbooks/${name}`));
const plants = parseCsv(readFileSync(fixturePath("formats/plants.csv")));

async function read(bytes, { sheet = undefined, ...options } = {}) {
  const source = { bytes, format: identifyFormat(bytes), sheets: await readWorkbook(bytes, sheet) };
  return readForTraining(openTable(source, options), options, {}).table;
}

function edited(name, edit) {
  const parts = unzipSync(file(name));
  const path = "xl/worksheets/sheet1.xml";
  return zipSync({ ...parts, [path]: strToU8(edit(strFromU8(parts[path]))) });
}

test("a sheet has the rows of the same table in CSV", async () => {
  expect(await read(file("plants.xlsx"))).toMatchObject({ columns: plants.columns, rows: plants.rows, warnings: [] });
});

test("margins, titles, totals, notes, charts and hidden sheets are left out, and lines are the sheet's rows", async () => {
  const { columns, rows, lines, warnings } = await read(file("report.xlsx"));
  expect([columns, rows, lines[0]]).toEqual([plants.columns, plants.rows, 5]);
  expect(warnings.map(({ code, line }) => [code, line])).toEqual([
    ["SHEET_CHOSEN", undefined],
    ["SKIPPED_FOOTER", 35],
    ["SKIPPED_TITLE", 1],
    ["SKIPPED_FOOTER", 37],
  ]);
  expect((await read(file("report.xlsx"), { sheet: "old" })).rows).toHaveLength(5);
});

test.each([
  ["1900", {}],
  ["1904", {}],
  ["1900", { decimal: ",", dateOrder: "mdy" }],
])("cells mean what their formats say, in the %s system and with the options %j", async (system, options) => {
  const { columns, rows, warnings } = await read(file(`cells-${system}.xlsx`), options);
  expect(Object.fromEntries(columns.map((name) => [name, rows.map((row) => row[name])]))).toEqual({
    day: ["1955-02-01", "2024-02-29"],
    moment: ["2024-01-02T03:04:05", "2024-01-03"],
    clock: ["00:00:00", "14:05:00"],
    elapsed: ["26:30:00", "1446:00:00"],
    lap: ["00:01:01.500", "00:00:05"],
    share: [0.125, 1],
    price: [1.234, 1500],
    zip: ["02134", "90210"],
    typed: [1.5, 2.25],
    flag: ["TRUE", "FALSE"],
    note: ['a "b", c', "=1"],
    ratio: [null, 750],
    shop: ["north", "north"],
  });
  expect(warnings).toEqual([]);
});

test.each([
  ['0.0 "kg"', "kg"],
  ["0\\ \\m\\m", "mm"],
  ['_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$"],
  ["#,##0.00\\ [$€-407];[Red]-#,##0.00\\ [$€-407]", "€"],
  ["[$-409]#,##0.00", undefined],
  ['#,##0,"K"', undefined],
  ["0.00E+00", undefined],
])("a column in the format %s has the unit %s", async (format, unit) => {
  const parts = unzipSync(file("cells-1900.xlsx"));
  const code = format.replaceAll('"', "&quot;");
  const styles = strFromU8(parts["xl/styles.xml"]).replace(/\[\$₹[^"]*/, () => code);
  const { rows, dialect } = await read(zipSync({ ...parts, "xl/styles.xml": strToU8(styles) }));
  expect([rows.map(({ price }) => price), dialect.formats?.price?.unit]).toEqual([[1.234, 1500], unit]);
});

test("cells may be placed by their order alone", async () => {
  const bytes = edited("plants.xlsx", (xml) => xml.replace(/ r="([B-F]\d\d|[A-F]31)"/g, ""));
  expect((await read(bytes)).rows).toEqual(plants.rows);
});

test("of several tables, one must be named or have the expected columns", async () => {
  const bytes = file("sheets.xlsx");
  for (const options of [{}, { names: ["fate"] }, { sheet: "Data" }])
    await expect(read(bytes, options)).rejects.toThrow(/"Train", "Test", "Prices"/);
  for (const [options, count] of [
    [{ sheet: "Test" }, 10],
    [{ sheet: "1" }, 20],
    [{ names: ["price"] }, 2],
  ])
    expect((await read(bytes, options)).rows).toHaveLength(count);
});

test("formulas that were never worked out are named", async () => {
  const zeros = edited("uncomputed.xlsx", (xml) => xml.replace(/<v ?\/>|<v><\/v>/g, "<v>0</v>"));
  for (const bytes of [file("uncomputed.xlsx"), zeros])
    expect((await read(bytes)).warnings).toMatchObject([{ code: "UNCOMPUTED_FORMULA", line: 2 }]);
});

test("dates that have lost their format are named", async () => {
  const { warnings } = await read(edited("plants.xlsx", (xml) => xml.replace(/ s="\d+"/g, "")));
  expect(warnings).toMatchObject([{ code: "AMBIGUOUS_DATE", column: "sown" }]);
});

test("other archives, damaged ones and old workbooks are refused by name", async () => {
  await expect(read(zipSync({ "content.xml": strToU8("<a/>") }))).rejects.toThrow(/\.ods.*no \.xlsx/);
  await expect(read(file("plants.xlsx").subarray(0, 3000))).rejects.toThrow(/cut off/);
  await expect(read(edited("plants.xlsx", (xml) => xml.replace(/<row.*<\/row>/s, "")))).rejects.toThrow(/empty/);
  expect(() => parseCsv(file("old.xls"))).toThrow(/\.xls workbook.*as \.xlsx/);
});

test("the limits apply to what a workbook unzips to, and to the area that its cells span", async () => {
  const noise = createHash("shake256", { outputLength: 2 ** 20 }).digest("hex");
  const stated = (size) => {
    const bytes = Buffer.from(edited("plants.xlsx", (xml) => xml.replace("<sheetData>", `<!--${noise}-->$&`)));
    // The directory has an entry's size 22 bytes before its name.
    bytes.writeUInt32LE(size, bytes.lastIndexOf("xl/worksheets/sheet1.xml") - 22);
    return bytes;
  };
  await expect(read(stated(2 ** 30))).rejects.toMatchObject({ code: "TOO_LARGE" });
  await expect(read(stated(100))).rejects.toMatchObject({ code: "INVALID_FILE" });
  const far = (rows) =>
    edited("plants.xlsx", (xml) =>
      xml.replace("</sheetData>", `${rows.map((k) => `<row r="${k}"><c r="XFD${k}"><v>1</v></c></row>`).join("")}$&`),
    );
  for (const rows of [[100_000], Array.from({ length: 100_000 }, (_, k) => k + 40)])
    await expect(read(far(rows))).rejects.toMatchObject({ code: "TOO_LARGE" });
});
