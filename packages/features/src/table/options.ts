import { BOOLEAN, isRecord, OBJECT, oneOf, type Rule } from "@svm/linalg";
import { CELL_FORMATS, isCellFormat } from "@svm/linalg/internal";
import { isPlain } from "./cells.js";

const isText = (value: unknown): boolean => typeof value === "string";
const TEXTS: Rule = {
  expected: "an array of strings",
  accepts: (value) => Array.isArray(value) && value.every(isText),
};
const byColumn = ({ expected, accepts }: Rule): Rule => ({
  expected: `an object that gives each column ${expected}`,
  accepts: (value) => isRecord(value) && !(Symbol.iterator in value) && Object.values(value).every(accepts),
});

const DIALECT: Rule = {
  expected: "the dialect from parseCsv",
  accepts: (value) => isRecord(value) && isCellFormat(value) && CELL_FORMATS.accepts(value.formats ?? {}),
};

export const TABLE_RULES = {
  target: { expected: "a column's name", accepts: isText },
  ignore: TEXTS,
  optional: TEXTS,
  types: /* @__PURE__ */ byColumn(/* @__PURE__ */ oneOf("number", "category", "date", "time", "text", "vector")),
  fill: /* @__PURE__ */ byColumn({ expected: "a value", accepts: isPlain }),
  missing: TEXTS,
  notMissing: TEXTS,
  dialect: DIALECT,
  scale: /* @__PURE__ */ oneOf("standard", "minmax", "none", "unit"),
  text: OBJECT,
  scaleTarget: BOOLEAN,
};
