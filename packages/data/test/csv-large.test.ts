import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { parseCsv } from "../src/index.js";

// Past its first 32 kB a file takes a quicker path, unless it has something unusual there.
const random = new Random(0);
const ROWS = 6000;
const NUMBERS = [
  (x) => x.toFixed(0),
  (x) => x.toFixed(3),
  (x) => x.toFixed(12),
  (x) => String(x),
  (x) => (x / 1e9).toExponential(18),
];
const cells = Array.from({ length: ROWS }, () => NUMBERS.map((write) => write(2000 * random.normal())));

test("numbers are those that JavaScript reads, with either decimal mark", () => {
  const expected = cells.map((row) => row.map((cell) => Number(cell) + 0));
  const text = cells.map((row) => row.join(";")).join("\n");
  for (const file of [text, text.replaceAll(".", ",")])
    expect(parseCsv(file).rows.map(Object.values)).toEqual(expected);
});

test("what is unusual far down a file is treated as it is at the top", () => {
  const lines = Array.from({ length: ROWS }, (_, k) => `"row ${k}",${k},kind ${k % 2} of the two kinds`);
  const changes = { 1500: "name,size,kind", 2500: ",,", 3500: '"two\nlines", 7 ,1.10', 4500: "x,tall,007" };
  const {
    rows,
    lines: places,
    warnings,
  } = parseCsv(["name,size,kind", ...Object.assign(lines, changes), "Total,5,6"].join("\n"));
  expect(rows).toHaveLength(ROWS - 2);
  expect([rows[3498], rows[4498], rows.at(-1).name, places.at(-1)]).toEqual([
    { name: "two\nlines", size: 7, kind: "1.10" },
    { name: "x", size: null, kind: "007" },
    `row ${ROWS - 1}`,
    ROWS + 2,
  ]);
  expect(warnings.map(({ code, line }) => [code, line])).toEqual([
    ["REPEATED_HEADER", 1502],
    ["SKIPPED_FOOTER", ROWS + 3],
    ["STRAY_VALUE", 4503],
  ]);
  expect(() => parseCsv([...lines.slice(5000), ...lines.slice(5000), "a,1"].join("\n").concat(",b,c"))).toThrow(
    /line 2001/,
  );
});
