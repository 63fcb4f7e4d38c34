import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { readCases } from "../../../test-support/data.js";
import { CsrMatrix, loadStep, Normalizer, TextVectorizer } from "../src/index.js";

const namesOf = (step) => Array.from({ length: step.outputWidth }, (_, k) => step.featureAt(k).name);
const wordsOf = (text, options = {}) => namesOf(new TextVectorizer({ analyzer: "words", ...options }).fit([text]));
const saved = (step) => JSON.parse(JSON.stringify(step));
const { train, test: later, cases } = readCases("text.json");

test.each(cases)("with $options the matrix is scikit-learn's", ({ options, names, indptr, indices, values }) => {
  const { step, rows } = new TextVectorizer(options).fitTransform(train);
  const matrix = loadStep(saved(step)).transform([...train, ...later]);
  if (names) expect(namesOf(step)).toEqual(names);
  expect([Array.from(matrix.indptr), Array.from(matrix.indices)]).toEqual([indptr, indices]);
  expectClose(matrix.values, values, 1e-11);
  expect(rows).toEqual(step.transform(train));
});

test("both analyzers give the two matrices side by side, and share maxFeatures", () => {
  const rowsOf = (options) => new TextVectorizer(options).fit(train).transform(later).toRows();
  const chars = rowsOf({ analyzer: "chars" });
  expect(rowsOf({})).toEqual(rowsOf({ analyzer: "words" }).map((row, k) => [...row, ...chars[k]]));
  const countsOf = (maxFeatures) => {
    const names = namesOf(new TextVectorizer({ maxFeatures }).fit(["ab ab cd efghij"]));
    return [names.filter((name) => !name.startsWith('"')).length, names.length];
  };
  expect([countsOf(4), countsOf(20)]).toEqual([
    [2, 4],
    [3, 20],
  ]);
});

describe("words in any script", () => {
  test.each([
    ["我爱北京 OK", ["ok", "京", "北", "北京", "我", "我爱", "爱", "爱北"]],
    ["ｶﾞｽ代とＴＶ", ["tv", "と", "ガ", "ガス", "ス", "ス代", "代", "代と"]],
    ["ไทย", ["ท", "ทย", "ย", "ไ", "ไท"]],
    ["नमस्ते दुनिया", ["दुनिया", "नमस्ते"]],
    ["مرحبا، بالعالم", ["بالعالم", "مرحبا"]],
    ["CAFE\u0301 café 안녕 ❤️", ["café", "안녕"]],
  ])("%s", (text, words) => expect(wordsOf(text)).toEqual(words));

  test("letters that are newer than Unicode 15 are read alike, whatever the engine knows of them", () => {
    // A Latin capital and two of Garay's, which have lower-case forms from Unicode 16 on.
    expect(wordsOf("ab\ua7cbcd \u{10d50}\u{10d51}")).toEqual(["ab", "cd", "\u{10d50}\u{10d51}"]);
    expect(namesOf(new TextVectorizer({ analyzer: "chars", charNgrams: [3, 3] }).fit(["\ua7cb"]))).toEqual([
      " \ua7cb ",
    ]);
  });

  test("stop words are spelt as the text is", () => {
    expect(wordsOf("Don't the cat NOT", { stopWords: ["DON'T", "The"] })).toEqual(["cat", "not"]);
    expect(wordsOf("The cat is not here", { stopWords: "english" })).toEqual(["cat", "not"]);
    expect(wordsOf("我的", { stopWords: ["的"] })).toEqual(["我", "我的"]);
  });
});

test("a row of weight 0 is left out, and words such as __proto__ are terms like any other", () => {
  const vectorizer = new TextVectorizer();
  const step = vectorizer.fit(["__proto__ constructor", "unseen"], { sampleWeight: [1, 0] });
  expect(saved(step)).toEqual(saved(vectorizer.fit(["__proto__ constructor"])));
  expect(loadStep(saved(step)).transform(["__proto__"]).row(0).slice(0, 2)).toEqual(new Float64Array([1, 0]));
});

test("bad input and options are refused", () => {
  const step = new TextVectorizer().fit(train);
  expectRefusal(() => step.transform("one message"), "INVALID_DATA", /array of strings/);
  expectRefusal(() => step.transform(["a", null]), "INVALID_DATA", /row 1/);
  expectRefusal(() => new TextVectorizer({ analyzer: "words" }).fit(["a b", ""]), "INVALID_DATA", /no term.*chars/);
  expectRefusal(() => new TextVectorizer().fit([]), "INVALID_DATA", /no rows/);
  for (const options of [
    { wordNgrams: [2, 1] },
    { charNgrams: [1, 11] },
    { hashing: 64, minCount: 2 },
    { hashing: 2 ** 30 },
  ])
    expectRefusal(() => new TextVectorizer(options), "INVALID_OPTION");
  for (const damage of [{ width: 3 }, { ngrams: [1, 1e9] }, { frequencies: [1] }, { terms: null, width: 2 ** 30 }]) {
    const copy = saved(step);
    Object.assign(copy.vocabularies[0], damage);
    expectRefusal(() => loadStep(copy), "INVALID_MODEL");
  }
});

test("Normalizer gives rows of length 1 at any magnitude, dense or sparse", () => {
  const step = loadStep(saved(new Normalizer().fit([[1, 2]])));
  const rows = [1, 1e200, 1e-200, 0].map((size) => [3 * size, -4 * size]);
  expectClose(step.transform(rows).toRows(), [0.6, -0.8, 0.6, -0.8, 0.6, -0.8, 0, 0], 1e-15);
  const wider = new CsrMatrix(2, 5, [0, 2, 3], [1, 4, 0], [3, 4, 2]);
  expectClose(step.transform(wider).toRows(), [0, 0.6, 1, 0], 1e-15);
});
