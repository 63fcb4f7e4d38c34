import { expect, test } from "vitest";
import { relink } from "../scripts/readme-links.mjs";

const packed = { directory: "packages/qp", packedFiles: ["LICENSE"] };
const repository = { url: "https://example.com/svm", commit: "abc" };

test.each([
  ["[a\nb](../../docs/a.md#part)", "[a\nb](https://example.com/svm/blob/abc/docs/a.md#part)"],
  ["[`x[0]`](../core)", "[`x[0]`](https://example.com/svm/blob/abc/packages/core)"],
  ["![a](plot.png)", "![a](https://example.com/svm/raw/abc/packages/qp/plot.png)"],
  ["[a](/docs/a.md)", "[a](https://example.com/svm/blob/abc/docs/a.md)"],
])("a link out of the tarball leads to the repository: %j", (link, expected) => {
  expect(relink(link, { ...packed, repository })).toBe(expected);
});

test("with no repository, such a link names its file", () => {
  expect(relink("See [this](../../docs/a.md#part).", packed)).toBe("See this (`docs/a.md` in the repository).");
});

test("code, and links that work in the tarball, stay as they are", () => {
  const readme = "[a](./LICENSE) [b](#part) [c](https://example.com) `f[0](x)`\n```js\nf[1](`y`);\n```\n";
  expect(relink(readme, { ...packed, repository })).toBe(readme);
});
