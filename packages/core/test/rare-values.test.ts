// From 100 rows on, a model keeps by name nothing that one row alone has.
import { expect, test } from "vitest";
import { trainModel } from "../src/index.js";

const WORDS = ["refund", "please", "card", "lost", "thanks", "late", "order"];

function messages(count) {
  const rows = Array.from({ length: count }, (_, k) => ({
    message: `my ${WORDS[k % 7]} is ${WORDS[k % 5]} and ${WORDS[k % 3]} ${WORDS[k % 2]}`,
    town: ["Leeds", "York", "Hull"][k % 3],
    label: k % 2,
  }));
  rows[3].message += " 4929817356 zqxjk";
  rows[4].town = "Wyvvw";
  rows[5].town = "York.";
  rows[6]["key of Fgbbf"] = "x";
  return { rows };
}

/** Any three characters of a secret would help to spell it. */
const TRACES = /[" ]4929|2981|8173|7356|zqx|qxj|xjk|Wyv|York\.|Fgb/;
const withoutNumbers = (model) => JSON.stringify(model, (_, value) => (typeof value === "number" ? 0 : value));

test.each([{}, { wordNgrams: [1, 2] }, { hashing: 64 }])("with the text options %j", async (text) => {
  const options = { text, types: { message: "text" }, search: { grid: { C: [1] }, folds: 2 } };
  const { model, heldOutModel } = await trainModel(messages(100), options);
  for (const fitted of [model, heldOutModel]) expect(withoutNumbers(fitted)).not.toMatch(TRACES);
  expect(model.table[1].categories.toSorted()).toEqual(["Hull", "Leeds", "York"]);
  const decide = (town) => model.decisionFunction([{ message: "my card", town }]);
  expect(decide("Wyvvw")).toEqual(decide("Paris"));
});

test("a column in which every value is rare still trains", async () => {
  const rows = Array.from({ length: 100 }, (_, k) => ({ name: `zqx${k}`, size: (k % 2) + k / 1000, label: k % 2 }));
  const { model, heldOut } = await trainModel({ rows }, { types: { name: "category" } });
  expect([model.table[0].categories, heldOut.scores.accuracy]).toEqual([[""], 1]);
});

test.each([
  [99, {}],
  [100, { minCount: 1 }],
])("%i rows with the text options %j keep everything", async (count, text) => {
  const { model } = await trainModel(messages(count), { text, types: { message: "text" }, holdOut: 0 });
  expect(model.featureNames).toEqual(expect.arrayContaining(["message: 4929817356", "town = Wyvvw"]));
});
