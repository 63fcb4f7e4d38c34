// Every way to store text that the first release read.
import { describe, expect, test } from "vitest";
import { decodeText, detectFormat, parseCsv, parseCsvStream, parseLibsvm, parseLibsvmStream } from "../src/index.js";

const utf16 = (text) => Buffer.from(text, "utf16le");
const latin1 = (text) => Buffer.from(text, "latin1");
const UNICODE = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a mark": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16LE with a mark": (text) => utf16(`\ufeff${text}`),
  "UTF-16BE with a mark": (text) => utf16(`\ufeff${text}`).swap16(),
  "UTF-16LE": utf16,
  "UTF-16BE": (text) => utf16(text).swap16(),
};

async function streamed(parse, bytes) {
  const batches = [];
  for await (const batch of parse([bytes.subarray(0, 1), bytes.subarray(1)])) batches.push(batch);
  return batches;
}

describe.each(Object.entries(UNICODE))("%s", (_, encode) => {
  test("CSV", async () => {
    const bytes = encode("name,n\r\nМир,1\r\né €,2\r\n");
    const rows = [
      { name: "Мир", n: 1 },
      { name: "é €", n: 2 },
    ];
    expect(detectFormat(bytes)).toBe("csv");
    expect(parseCsv(bytes)).toMatchObject({ rows, lines: [2, 3], warnings: [] });
    expect(await streamed(parseCsvStream, bytes)).toMatchObject([{ rows }]);
  });

  test("LIBSVM text", async () => {
    const bytes = encode("1 1:2 # é\r\n-1 2:3\r\n");
    expect(detectFormat(bytes)).toBe("libsvm");
    for (const { X, y } of [parseLibsvm(bytes), ...(await streamed(parseLibsvmStream, bytes))])
      expect([X.toRows().flat(), y]).toEqual([
        [2, 0, 0, 3],
        [1, -1],
      ]);
  });

  test("any text", () => expect(decodeText(encode('{"a":"é"}'))).toBe('{"a":"é"}'));
});

test.each([
  ["Windows-1252's own characters", latin1("n,name\n1,\x93\x80\x94\n"), "“€”"],
  ["Windows-1252 with an accent as its last byte", latin1("n,name\n1,caf\xe9"), "café"],
  [
    "Windows-1252 with its first accent after 2 MB",
    latin1(`n,name\n${`1,${"x".repeat(999)}\n`.repeat(2100)}1,\xe9\n`),
    "é",
  ],
  ["UTF-8 with one damaged byte", Buffer.concat([latin1("n,name\n1,\xff\n"), Buffer.from("2,ü\n3,é\n")]), "é"],
  ["cells padded with NUL", latin1("n,name\n1,ab\0\0\n2,c\0\0\0\n"), "c"],
])("CSV in %s", (_, bytes, last) => expect(parseCsv(bytes).rows.at(-1)?.name).toBe(last));

test("a stream of LIBSVM text may mix strings and bytes", async () => {
  const labels = [];
  for await (const { y } of parseLibsvmStream([Buffer.from("1 1:2\n2 "), "1:3\n", Buffer.from("3 1:4\n")]))
    labels.push(...y);
  expect(labels).toEqual([1, 2, 3]);
});
