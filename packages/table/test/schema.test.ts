import { expect, test } from "vitest";
import { expectRefusal } from "../../../test-support/checks.js";
import { inferSchema, readColumns } from "../src/index.js";

const rows = Array.from({ length: 30 }, (_, k) => ({
  id: k + 1,
  price: `${k % 7},5 €`,
  sold: `${13 + (k % 9)}/02/1970`,
  lap: `${30 + k}:10`,
  point: `[${k}, 1]`,
  note: `the parcel number ${k} was late again`,
  colour: k % 5 ? "red" : "blue",
  shop: `shop ${k % 3}`,
  country: "NZ",
  fax: "NA",
  label: k % 2,
}));
const schema = inferSchema(rows, { target: "Label", group: "shop" });

test("each column gets a role, and each that is learned from a type and a format", () => {
  expect(schema.columns.map(({ name, role, type, format }) => [name, role, type, format])).toEqual([
    ["id", "identifier", undefined, undefined],
    ["price", "feature", "number", { decimal: ",", unit: "€" }],
    ["sold", "feature", "date", { dateOrder: "dmy" }],
    ["lap", "feature", "time", { pairs: "unknown" }],
    ["point", "feature", "vector", {}],
    ["note", "feature", "text", {}],
    ["colour", "feature", "category", {}],
    ["shop", "group", undefined, undefined],
    ["country", "constant", undefined, undefined],
    ["fax", "empty", undefined, undefined],
    ["label", "target", undefined, undefined],
  ]);
});

test("later rows are read by the schema, also after it was stored as JSON", () => {
  const later = [{ PRICE: "1.200", sold: "02/01/1970", lap: "1:00", point: [1, 2], note: ["a", "b"], colour: "?" }];
  expect(readColumns(JSON.parse(JSON.stringify(schema)), later)).toEqual({
    price: [1200],
    sold: [1],
    lap: [3600],
    point: [[1, 2]],
    note: ["a b"],
    colour: [null],
  });
  expectRefusal(() => readColumns(schema, [{ ...later[0], PRICE: "$5" }]), "INVALID_DATA", /"price".*in €/);
});

test.each([
  [["9007199254740993", "9007199254740992"]],
  [["-9007199254740993", "-9007199254740992"]],
  [[9007199254740993n, 9007199254740992n]],
  [["9007199254740993", 7]],
])("the long codes %s are two categories", (codes) => {
  const table = [...codes, ...codes].map((code) => ({ code }));
  expect(readColumns(inferSchema(table), table).code).toEqual([...codes, ...codes].map(String));
});

test("bad options are refused", () => {
  expectRefusal(() => inferSchema(rows, { target: "label", weight: "label" }), "INVALID_OPTION", /target.*weight/);
  expectRefusal(() => inferSchema(rows, { group: "store" }), "INVALID_OPTION", /"store"/);
  expectRefusal(() => inferSchema(rows, { types: { id: "integer" } }), "INVALID_OPTION", /"number"/);
});
