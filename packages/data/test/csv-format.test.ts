import { formatCsv } from "@svm/data";
import { expect, test } from "vitest";

test("cells are quoted as RFC 4180 says, and where a spreadsheet might split them", () => {
  expect(
    formatCsv([
      ["a,b", 'say "hi"', "two\nlines"],
      ["x;=1", "x\t=1", ""],
      [1.5, true, "007"],
    ]),
  ).toBe('"a,b","say ""hi""","two\nlines"\n"x;=1","x\t=1",""\n1.5,true,007\n');
  expect(formatCsv([])).toBe("");
});

test.each(["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "＝1", "-Infinity", "-1.2.3"])("%j stays text", (cell) => {
  expect(formatCsv([[cell]])).toBe(`'${cell}\n`);
});

test("a number with a sign is no formula", () => {
  expect(formatCsv([[-2, "-2", "+.5", "-1e-7"]])).toBe("-2,-2,+.5,-1e-7\n");
});
