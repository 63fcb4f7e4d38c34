import { expect, test } from "vitest";
import { parseCsv, parseCsvStream } from "../src/index.js";

async function batchesOf(input, size) {
  const pieces = Array.from({ length: Math.ceil(input.length / size) }, (_, k) =>
    input.slice(k * size, (k + 1) * size),
  );
  const batches = [];
  for await (const batch of parseCsvStream(pieces)) batches.push(batch);
  return batches;
}

/** Over five megabytes, with a line end inside every row's quotes. */
const long = `n;note;late\r\n${Array.from({ length: 5500 }, (_, k) => `${k};"${"é".repeat(990)}\r\nb";\r\n`).join("")}`;

test.each(["utf8", "utf16le"])("single bytes of %s give the whole text's result", async (encoding) => {
  const bytes = Buffer.from('\ufeffa;b\r\n"é\r\n😀";1,5\r\nx;2', encoding);
  expect(await batchesOf(bytes, 1)).toEqual([parseCsv(bytes)]);
});

test("batches don't depend on the pieces, and add up to the whole", async () => {
  const batches = await batchesOf(Buffer.from(long), 65537);
  const whole = parseCsv(long);
  expect(batches.length).toBeGreaterThan(1);
  expect(JSON.stringify(await batchesOf(long, 999)) === JSON.stringify(batches)).toBe(true);
  expect(JSON.stringify(batches.flatMap(({ rows }) => rows)) === JSON.stringify(whole.rows)).toBe(true);
  expect(batches.flatMap(({ lines }) => lines)).toEqual(whole.lines);
});

test("what contradicts the start is reported, and an empty column waits for its type", async () => {
  const end = Buffer.from("1,5;\xff;7\n007;x;8\nTotal;;15\n", "latin1");
  const { rows, warnings } = (await batchesOf(Buffer.concat([Buffer.from(long), end]), 2 ** 16)).at(-1);
  expect(rows.slice(-2)).toMatchObject([
    { n: null, late: 7 },
    { n: 7, late: 8 },
  ]);
  expect(warnings.map(({ code, message }) => `${code} ${message.match(/\d+/)}`)).toEqual([
    "DOUBTFUL_ENCODING 11002",
    "SKIPPED_FOOTER 11004",
    "STRAY_VALUE 11002",
    "CODE_AS_NUMBER 11003",
  ]);
});

test("a stream is refused as the whole text would be", async () => {
  await expect(batchesOf(`${long}1;"x`, 2 ** 16)).rejects.toThrow(/^line 11002: .*never closed/);
  await expect(batchesOf("", 1)).rejects.toThrow(/empty/);
  await expect(batchesOf("a,b", 1)).rejects.toThrow(/no rows/);
});
