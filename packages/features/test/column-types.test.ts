import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { loadStep, TableEncoder, TextVectorizer } from "../src/index.js";

const random = new Random(1);
const pick = (words) => words.split(",")[random.integer(words.split(",").length)];
const some = (count, words, space = " ") => Array.from({ length: count }, () => pick(words)).join(space);
const FIRST = "Anna,Omar,Li,José,Priya,Tom,Ines,Kofi,Mei,Ivan,Sara,Noah";
const LAST = "Berg,Okafor,Silva,Novak,Tanaka,Rossi,Haddad,Smith,Kaya,Dubois";
const WORDS = "the,parcel,was,late,again,and,my,card,is,broken,please,help";
const number = () => 1 + random.integer(900);
const fit = (cells, options = {}, name = "c") =>
  new TableEncoder(options).fit(cells.map((cell, k) => ({ [name]: cell, other: k % 2 })));
const reloaded = (step) => loadStep(JSON.parse(JSON.stringify(step)));

test.each([
  ["text", "c", () => some(4, WORDS)],
  ["text", "c", () => `order ${number()} ${some(3, WORDS)}`],
  ["text", "c", () => some(7, WORDS).toUpperCase()],
  ["text", "c", () => some(5, "我的,快递,还没,到了,请问,退款,怎么,办理", "")],
  ["text", "c", () => some(6, "สวัสดี,ขอบคุณ,อร่อย,มาก,ร้าน,อาหาร", "")],
  ["text", "c", () => some(6, "مرحبا,شكرا,الطلب,متأخر,جدا,اليوم")],
  ["text", "searchQuery", () => some(2, WORDS)],
  ["text", "tags", () => some(2, WORDS).split(" ")],
  ["category", "c", () => pick("I agree with all of it,I do not agree at all,I have no opinion on it")],
  ["ignore", "c", () => `${pick(FIRST)} ${pick(LAST)}`],
  ["ignore", "c", () => `${pick(LAST)}, Mrs. ${some(2, FIRST)} (${pick(FIRST)})`],
  ["ignore", "c", () => `${some(2, FIRST)} ${pick(LAST)}`.toUpperCase()],
  ["ignore", "full_name", () => `${some(2, FIRST)} ${pick(LAST)}`.toLowerCase()],
  ["ignore", "c", () => `${number()} ${pick(LAST)} Street, Apt ${number()}, ${pick(LAST)}ville, IL ${number()}`],
  ["ignore", "c", () => `${number()} rue de la ${pick(LAST)}, ${number()} Paris`],
  ["ignore", "c", () => `北京市朝阳区建国路${number()}号`],
  ["ignore", "c", () => `${pick(FIRST)}.${number()}@example.com`],
  ["ignore", "c", () => `AB ${number()} XK-${number()} C${number()}`],
])("%#: a column becomes %s", (type, name, cell) => {
  expect(fit(Array.from({ length: 100 }, cell), {}, name).table[0].type).toBe(type);
});

test("text stands between the other columns, sparse, as a TextVectorizer gives it", () => {
  const notes = ["the parcel was late", null, "my card is broken", "please help me again"];
  const rows = notes.map((note, k) => ({ size: k, note, colour: k % 2 ? "red" : "blue" }));
  const options = { analyzer: "words" };
  const step = reloaded(new TableEncoder({ scale: "none", text: options }).fit(rows));
  const documents = notes.map((note) => note ?? "");
  const words = new TextVectorizer(options).fit(documents).transform(documents);
  const matrix = step.transform(rows);
  expect(matrix.toRows()).toEqual(words.toRows().map((row, k) => [k, ...row, 1 - (k % 2), k % 2]));
  expect(matrix.values).toHaveLength(8 + 12);
  expect([0, 1, 13, 14].map((k) => step.featureAt(k).name)).toEqual([
    "size",
    "note: again",
    "colour = blue",
    "colour = red",
  ]);
  expectRefusal(
    () => step.transform([{ size: 1, note: { a: 1 }, colour: "red" }]),
    "INVALID_DATA",
    /"note": expected text/,
  );
});

describe("vectors", () => {
  const cells = [["3.0", "4"], new Float32Array([0, -2]), "[6, 1e1]", "[ 3.\n 0.]", null];
  const encode = (step, values) =>
    step
      .transform(values.map((c) => ({ c, other: 0 })))
      .toRows()
      .map((row) => row.slice(0, 2));

  test("keep their entries, and a missing one is the mean", () => {
    expect(encode(reloaded(fit(cells)), cells).flat()).toEqual([3, 4, 0, -2, 6, 10, 3, 0, 3, 3]);
  });

  test("are scaled to length 1 on request", () => {
    expectClose(encode(reloaded(fit(cells, { scale: "unit" })), ["[30,40]", [0, 0]]), [0.6, 0.8, 0, 0], 1e-15);
  });

  test.each([
    [[1, 2, 3], /got 3/],
    [[1, null], /entry 1 is null/],
    ["[1, 2", /got "\[1, 2"/],
    ["[1,]", /entry 1 is ""/],
    ["[0.1 ... 0.2]", /shortened/],
  ])("%j is refused with its row", (cell, cause) => {
    expectRefusal(() => fit([cell, ...cells]), "INVALID_DATA", /row 0, column "c"/, cause);
    expectRefusal(() => encode(fit(cells), [[0, 0], cell]), "INVALID_DATA", /row 1/, cause);
  });
});

describe("times", () => {
  const secondsOf = (cells, later = cells) =>
    reloaded(fit(cells, { scale: "none" }))
      .transform(later.map((c) => ({ c, other: 0 })))
      .toRows()
      .map(([seconds]) => seconds);

  test.each([
    [
      ["09:05", "9:05 PM", "12:00 am", "7pm", "23:59:30.5", "14h30"],
      [32_700, 75_900, 0, 68_400, 86_370.5, 52_200],
    ],
    [
      ["1h 30m", "45 min", "PT2H5S", "2 days 03:00:00", "1 day, 0:00:01", "-0:00:30"],
      [5400, 2700, 7205, 183_600, 86_401, -30],
    ],
    [
      ["59:30", "1:00:05", "4:10"],
      [3570, 3605, 250],
    ],
    [
      ["1:02.5", "0:59"],
      [62.5, 59],
    ],
  ])("%j are quantities", (cells, seconds) => {
    expect(secondsOf(cells)).toEqual(seconds);
    expect(fit(cells).warnings).toEqual([]);
  });

  test("what could be hours or minutes gets a warning or a refusal", () => {
    expect(fit(["4:10", "1:00:05"]).warnings.map(({ code }) => code)).toEqual(["AMBIGUOUS_TIME"]);
    expectRefusal(() => secondsOf(["45:10", "12:00"], ["1:00:05"]), "INVALID_DATA", /hours or minutes/);
    expectRefusal(() => secondsOf(["09:05", "12:00"], ["9:75"]), "INVALID_DATA", /14:05/);
  });

  test.each([[["3:1", "0:2", "3:1"]], [["500m", "2km", "800m", "900m"]]])("%j are no times", (cells) => {
    expect(fit(cells).table[0].type).toBe("category");
  });
});
