import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectRefusal } from "../../../test-support/checks.js";
import { detectFormat, parseCsv, parseCsvStream, parseLibsvm, parseLibsvmStream, SvmError } from "../src/index.js";

const SAMPLES = [
  'a,b,c\n1.5,"x, y",2024-01-31\n2,z,1/2/24\nNA,,3 Nov 2007 1:05 pm\n',
  "Title\n\na;b\n1,5;(2 €)\n3.750;5%\nTotal;7\n",
  'a  b\n1 "x y"\n2 z\n',
  "1 1:1 3:0.5\n+1 2:2e1 # note\n-1 1:-1 3:-.25\n",
];
const SCRAPS = [...'0 :\n\r\t.e-#,;|"\0\xff\xfe', "", "sep=", "\n\n", "__proto__", "9".repeat(400)];
const OPTIONS = [{}, {}, { header: false }, { header: true }, { skipLines: 2 }, { separator: " " }, { names: ["b"] }];

async function outcome(read) {
  try {
    const result = read();
    if (!(Symbol.asyncIterator in result)) return result;
    const batches = [];
    for await (const batch of result) batches.push(batch);
    return batches[0];
  } catch (error) {
    if (!(error instanceof SvmError)) throw error;
    return undefined;
  }
}

test("damaged text gives every reader a sound result or an SvmError", async () => {
  const random = new Random(Number(process.env.SVM_SEED ?? 1));
  const pick = (choices) => choices[random.integer(choices.length)];
  for (let run = 0; run < 1500; run++) {
    let text = pick(SAMPLES);
    for (let edits = random.integer(6); edits >= 0; edits--) {
      const at = random.integer(text.length + 1);
      text = text.slice(0, at) + pick(SCRAPS) + text.slice(at + pick([0, 1, 1, 2, 30]));
    }
    const bytes = Buffer.from(text, "latin1");
    const cut = random.integer(bytes.length + 1);
    const pieces = [bytes.subarray(0, cut), bytes.subarray(cut)];
    const options = pick(OPTIONS);
    // It must not throw.
    detectFormat(bytes);
    for (const read of [() => parseLibsvm(bytes), () => parseLibsvmStream(pieces)]) {
      const data = await outcome(read);
      if (data) expect([...data.X.values, ...data.y].every(Number.isFinite), text).toBe(true);
    }
    const table = await outcome(() => parseCsv(bytes, options));
    expect(await outcome(() => parseCsvStream(pieces, options)), text).toEqual(table);
    for (const name of table?.columns ?? []) {
      const cells = table.rows.map((row) => row[name]).filter((cell) => cell !== null);
      expect(cells.every(Number.isFinite) || cells.every((cell) => typeof cell === "string"), text).toBe(true);
    }
  }
});

test.each(["1", "1,", " ", '""', "1 ", "1:", "#", "a"])("a long run of %j is read", (unit) => {
  const cell = `x${unit.repeat(200_000)}x`;
  const text = `a,b\n1,"${cell}"\n`;
  expect([detectFormat(text), parseCsv(text).rows.length]).toEqual(["csv", 1]);
});

test("10,000 columns are read", () => {
  const line = (cell) => `${Array.from({ length: 10_000 }, (_, k) => cell(k))}\n`;
  const { rows, warnings } = parseCsv(line((k) => `c${k}`) + line((k) => k / 2).repeat(5));
  expect([rows.length, rows[4].c9999, warnings]).toEqual([5, 4999.5, []]);
});

test("what is past the limits is refused", () => {
  expectRefusal(() => parseCsv("1,".repeat(100_001)), "TOO_LARGE", /100000/);
  expectRefusal(() => parseCsv(`a\n${"x".repeat(2 ** 25)}`), "TOO_LARGE", /line 2/);
});
