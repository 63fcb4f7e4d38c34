import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import {
  decodeText,
  detectFormat,
  parseCsv,
  parseCsvStream,
  parseJsonl,
  parseLibsvm,
  parseLibsvmStream,
} from "../src/index.js";

const utf16 = (text) => Buffer.from(text, "utf16le");
const latin1 = (text) => Buffer.from(text, "latin1");
const UNICODE = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a mark": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16LE with a mark": (text) => utf16(`\ufeff${text}`),
  "UTF-16BE with a mark": (text) => utf16(`\ufeff${text}`).swap16(),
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
  [
    "UTF-8 with one damaged byte",
    Buffer.concat([latin1("n,name\n1,\xff\n"), Buffer.from("2,ü\n3,é\n".repeat(20))]),
    "é",
  ],
  ["cells padded with NUL", latin1("n,name\n1,ab\0\0\n2,c\0\0\0\n"), "c"],
])("CSV in %s", (_, bytes, last) => expect(parseCsv(bytes).rows.at(-1)?.name).toBe(last));

const hex = (text) => Buffer.from(text, "hex");

// The bytes are those of Python's codecs.
test.each([
  ["GBK", "我的快递还没到了", "ced2b5c4bfecb5ddbbb9c3bbb5bdc1cb"],
  ["Shift-JIS", "ありがとうございます", "82a082e882aa82c682a482b282b482a282dc82b7"],
  ["EUC-KR", "안녕하세요", "bec8b3e7c7cfbcbcbfe4"],
  ["Windows-1251", "не пришла посылка", "ede520eff0e8f8ebe020efeef1fbebeae0"],
])("%s is recognised among English words", (_, text, bytes) => {
  const row = Buffer.concat([hex(bytes), latin1(",the other station\n")]);
  const { rows, warnings } = parseCsv(Buffer.concat([latin1("note,place\n"), ...Array(10).fill(row)]));
  expect([rows[0].note, warnings]).toEqual([text, []]);
});

const WESTERN = ["José", "naïve", "Größe", "año", "£5 off", "15°", "Tromsø", "ação", "città", "½ cup", "à la", "crème"];

test.each([1, 3, 500])("%i rows of a Western word are read alike from UTF-8 and Windows-1252", (count) => {
  for (const word of WESTERN) {
    const text = `name,place\n${`${word},the other station\n`.repeat(count)}`;
    expect([decodeText(Buffer.from(text)), decodeText(latin1(text))]).toEqual([text, text]);
  }
});

test("valid UTF-8 is never taken for another encoding", () => {
  const random = new Random(1);
  for (let run = 0; run < 300; run++) {
    const letter = () => String.fromCodePoint(0x80 + random.integer([0x80, 0x780, 0xd000][run % 3]));
    const text = Array.from(
      { length: 1 + random.integer(run % 50 ? 4 : 3000) },
      () => `${letter()}${run % 2 ? " of the " : ""}`,
    ).join("");
    expect(decodeText(Buffer.from(text))).toBe(text);
  }
});

test.each([
  ["shift_jis", ["男", "女"], ["926a", "8f97"]],
  ["gbk", ["男", "女"], ["c4d0", "c5ae"]],
  ["gbk", ["是", "否"], ["cac7", "b7f1"]],
  ["windows-1250", ["Łódź", "Kraków"], ["a3f3649f", "4b72616bf377"]],
])("a few words in %s are read rightly, or with a warning that names the guess", async (encoding, words, bytes) => {
  const file = (top, before, after) =>
    Buffer.concat([
      latin1(top),
      ...Array.from({ length: 40 }, (_, k) => [latin1(before), hex(bytes[k % 2]), latin1(after)]).flat(),
    ]);
  const csv = file("n,v\n", "1,", "\n");
  const json = file("\n", '{"v":"', '"}\n');
  for (const { rows, warnings } of [parseCsv(csv), parseJsonl(json), ...(await streamed(parseCsvStream, csv))]) {
    const message = expect.stringMatching(/guessed to be windows-125/);
    const doubt = { code: "DOUBTFUL_ENCODING", line: 2, message, remedies: [{ option: "encoding" }] };
    if (rows[0].v !== words[0]) expect(warnings).toMatchObject([doubt]);
  }
  for (const { rows, warnings } of [parseCsv(csv, { encoding }), parseJsonl(json, { encoding })])
    expect([rows[0].v, rows[1].v, warnings]).toEqual([...words, []]);
});

test("the option names what cannot be recognised", () => {
  expect(parseCsv(utf16("name,n\nМир,1\n"), { encoding: "utf-16le" }).rows).toEqual([{ name: "Мир", n: 1 }]);
  expect(parseJsonl(latin1('{"city":"\xa3\xf3d\x9f"}'), { encoding: "windows-1250" }).rows).toEqual([{ city: "Łódź" }]);
});

test("a stream of LIBSVM text may mix strings and bytes", async () => {
  const labels = [];
  for await (const { y } of parseLibsvmStream([Buffer.from("1 1:2\n2 "), "1:3\n", Buffer.from("3 1:4\n")]))
    labels.push(...y);
  expect(labels).toEqual([1, 2, 3]);
});
