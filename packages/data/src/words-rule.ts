import type { Rule } from "@svm/linalg";

export const WORDS: Rule = {
  expected: "an array of strings",
  accepts: (value) => Array.isArray(value) && Array.from(value).every((word) => typeof word === "string"),
};
