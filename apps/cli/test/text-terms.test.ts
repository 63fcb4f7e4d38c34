// The terms of a table's text, as people type them.
import { LinearSVC, loadModel, Pipeline, TableEncoder } from "@svm/core";
import { expect, test } from "vitest";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { svm, json, read } = scratchFolder();
const file = (name) => fixturePath(`defaults/${name}.csv`);
const termsOf = (text, options = {}) => {
  const step = new TableEncoder({ types: { c: "text" }, text: { analyzer: "words", ...options } }).fit([{ c: text }]);
  return step.toJSON().texts[0].vocabularies[0].terms;
};

test.each(["14-turkish-case", "15-dropped-accents", "16-attached-emoji"])("%s", async (name) => {
  expect((await json("train", file(name), "--test", file(`${name}.new`))).test.accuracy).toBe(1);
  expect((await json("train", file(name), "--test", file(`${name}.new`), "--no-fold")).test.accuracy).toBeLessThan(0.9);
});

test.each(["11-short-text", "11-short-text.url", "11-short-text.cjk"])("%s", async (name) => {
  expect((await json("train", file(name), "--test", file(`${name}.new`))).test.accuracy).toBe(1);
});

test("a model of a few bank lines keeps nothing that one line alone has", async () => {
  const lines = Array.from(
    { length: 40 },
    (_, k) => `POS ${k % 2 ? "GROCER" : "PETROL"} ${70_001 + 37 * k},${k % 2}\n`,
  );
  const { status } = await svm(["train", "-", "-o", "m.json"], `payee,label\n${lines.join("")}`);
  const { featureNames } = loadModel(read("m.json"));
  expect([status, featureNames.filter((name) => /^payee: \w/.test(name))]).toEqual([
    0,
    ["payee: grocer", "payee: petrol", "payee: pos"],
  ]);
});

test.each([
  ["IŞIK ışık İZMİR izmir", ["isik", "izmir"]],
  ["Được duoc Łódź lodz Straße STRASSE cœur", ["coeur", "duoc", "lodz", "strasse"]],
  ["cafe\u0301 CAFÉ ΟΔΟΣ οδός ёлка елка мой", ["cafe", "οδοσ", "елка", "мой"]],
  ["أَحْمَد احمد שָׁלוֹם שלום", ["שלום", "احمد"]],
  ["कल काल が か 한국", ["कल", "काल", "か", "が", "한국"]],
  ["ok👍🏽👍 ❤️❤ 🇩🇪🇫🇷 好😀", ["ok", "❤", "好", "🇩🇪", "🇫🇷", "👍", "😀"]],
])("the words of %s", (text, terms) => {
  expect(termsOf(text)).toEqual(terms);
});

test("a model that was saved without folding keeps its accents", () => {
  const rows = [{ c: "bán👍" }, { c: "bạn" }, { c: "ban" }];
  const encoder = new TableEncoder({ types: { c: "text" }, text: { fold: false } });
  const saved = JSON.stringify(new Pipeline([encoder, new LinearSVC()]).fit(rows, [1, 2, 3]));
  expect(JSON.stringify(JSON.parse(saved).steps)).not.toContain("fold");
  expect(loadModel(saved).predict(rows)).toEqual([1, 2, 3]);
});

test("rows with no known term are flagged", async () => {
  await json("train", file("18-no-known-words"), "-o", "m.json");
  const { stdout, stderr } = await svm(["predict", "m.json", file("18-no-known-words.new")]);
  expect(stdout.trim().split("\n")).toHaveLength(5);
  expect(stderr).toMatch(/"text" has no term that training saw.* 3 rows \(lines 3, 4, 5\).*NO_KNOWN_TERMS/s);
  expect((await svm(["predict", "m.json", file("18-no-known-words")])).stderr).toBe("");
});
