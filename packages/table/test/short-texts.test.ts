// Short cells are text where their pieces say something of the target. Names, addresses and codes never are.
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { inferSchema } from "../src/index.js";

const random = new Random(1);
const pick = (words) => words.split(",")[random.integer(words.split(",").length)];
const number = () => 100 + random.integer(9000);
/** One of the words that go with class k. */
const sign = (k, words) => pick(words.split("|")[k]);
const SHOPS = "GROCER,BAKERY,PIZZERIA|PETROL,RAILWAY,AIRLINE";
const FIRST = "Anna,Ines,Mei,Sara,Priya,Lena|Omar,Tom,Kofi,Ivan,Noah,Luca";
const LAST = "Berg,Okafor,Silva,Novak,Tanaka,Rossi,Haddad,Smith,Kaya,Dubois,Meyer,Khan,Olsen,Costa,Wong,Ali,Ford,Ito";
const bankLine = (k) => `${pick("POS,DD,CARD")} ${sign(k, SHOPS)} ${number()} ${pick("YORK,BATH")}`;

function typeOf(cellOf, name, labelOf = (k) => k, count = 200) {
  const rows = Array.from({ length: count }, (_, row) => ({
    [name]: cellOf(row % 2, row),
    y: labelOf(row % 2),
    x: row % 3,
  }));
  const [{ type, role }] = inferSchema(rows, { target: "y" }).columns;
  return type ?? role;
}

test.each([
  ["text", "c", bankLine],
  ["text", "c", (k) => `${sign(k, SHOPS)} ${number()}`],
  ["text", "merchant_name", (k) => `SQ *${sign(k, SHOPS)}#${number()}`],
  ["text", "url", (k) => `https://example.com/${number()}/${sign(k, "sport,goal|tax,bank")}_${pick("news,live")}`],
  ["text", "path", (k) => `src/${sign(k, "ui,css|db,sql")}/file${number()}.ts`],
  ["text", "c", (k) => `${pick(LAST)} ${sign(k, "Shirt,Dress,Coat|Drill,Saw,Hammer")} ${pick("Red,Blue,Grey")}`],
  [
    "text",
    "c",
    (k) => pick("真的,这家,感觉,下次,今天") + sign(k, "好吃,满意,新鲜|失望,太慢,难吃") + pick("啊,了,吧,呢,哦"),
  ],
  ["text", "c", (k) => `${sign(k, "좋아요,최고,맛있다|별로,최악,싫어요")} ${pick(LAST)}`],
  ["text", "c", (k) => sign(k, "😀,🎉,👍|😡,🤬,👎") + pick("🐶,🐱,🍕,🚗,🌲") + pick("🐶,🐱,🍕,🚗,🌲")],
  ["identifier", "c", () => bankLine(random.integer(2))],
  ["identifier", "url", () => `https://example.com/${pick("user,item")}/${pick(LAST)}/${number()}`],
  ["identifier", "c", () => `${sign(random.integer(2), FIRST)} ${pick(LAST)}`],
  ["identifier", "passengerName", (k) => `${sign(k, FIRST)} ${pick(LAST)}`],
  ["identifier", "c", (k) => `${pick(LAST)}, ${sign(k, "Mrs,Miss|Mr")}. ${sign(k, FIRST)}`],
  ["identifier", "c", (k) => `${sign(k, FIRST)}.${number()}@${sign(k, "home|work")}.com`],
  ["identifier", "c", (k) => `${number()} ${pick(LAST)} Road, ${sign(k, "York|Bath")}`],
  ["identifier", "c", (k) => `${sign(k, "INV|CRN")}-${pick("EU,US")}-${number()}`],
  ["identifier", "c", (k) => `${sign(k, "cus|org")}_${number()}`],
  ["category", "c", (k) => `${sign(k, SHOPS)} ${pick("York,Bath,Hull,Ely,Rye")}`],
])("%#: a column is %s", (type, name, cellOf) => {
  expect(typeOf(cellOf, name)).toBe(type);
});

test.each([
  ["a quantity", (k) => 100 * k + random.integer(5000) / 100],
  ["sets of labels", (k) => [`kind${k}`, pick("a,b,c,d,e,f")]],
  ["flags", (k) => [k, random.integer(2), random.integer(2)]],
])("the target may be %s", (_, labelOf) => {
  expect(typeOf(bankLine, "c", labelOf)).toBe("text");
});

test("a customer's many rows are no evidence for the customer's name", () => {
  const names = Array.from({ length: 150 }, () => `${sign(random.integer(2), FIRST)} ${pick(LAST)} ${pick(LAST)}`);
  expect(typeOf((_, row) => names[row < 300 ? row % 50 : row - 250], "c", undefined, 400)).not.toBe("text");
});

test("40 rows are enough where the pieces say much", () => {
  expect(typeOf(bankLine, "c", undefined, 40)).toBe("text");
});
