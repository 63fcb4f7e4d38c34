// A page must mean on the site what it means on GitHub.

import type { MarkdownOptions } from "vitepress";
import { labelCells } from "./tables.js";

export const MARKDOWN: MarkdownOptions = {
  // By default an unknown command is drawn in red. With only these packages it is an error.
  math: { tex: { packages: ["base", "ams", "boldsymbol"] } },
  // It would take `{ rows }` at the end of a line or a cell for attributes.
  attrs: { disable: true },
  anchor: {
    slugify: (title) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, "")
        .replaceAll(" ", "-"),
  },
  languageAlias: { cjs: "javascript" },
  config({ core, renderer }) {
    core.ruler.push("cell-labels", ({ tokens }) => labelCells(tokens));
    // The theme has styles for fenced code only.
    core.ruler.push("indented-code", ({ tokens }) => {
      for (const token of tokens)
        if (token.type === "code_block") Object.assign(token, { type: "fence", info: "text" });
    });
    for (const name of ["text", "code_inline", "math_inline", "math_block"]) {
      const render = renderer.rules[name];
      if (!render) continue;
      renderer.rules[name] = (tokens, k, ...rest) => {
        const html = render(tokens, k, ...rest);
        const fault = /data-mjx-error="([^"]*)"/.exec(html);
        if (fault) throw new Error(`${fault[1]} in the formula ${tokens[k].content}`);
        // Vue would run what is between double braces.
        return html.replaceAll("{{", "&#123;&#123;");
      };
    }
  },
};
