// VitePress writes the site's path into its output. So it gets a placeholder, which is then taken out again. Every page
// is at the top of the site, so that path is always the folder of the page on show.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

export const PLACEHOLDER = "/__site_path__/";

/** The router compares it with a decoded address. */
const PAGE_FOLDER = 'decodeURI(new URL(".",location.href).pathname)';

export function makeMovable(folder: string): void {
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!/\.(html|js|css)$/.test(name)) continue;
    const text = readFileSync(join(folder, name), "utf8");
    if (!text.includes(PLACEHOLDER)) continue;
    const moved = name.endsWith(".js") ? withPageFolder(text) : text.replaceAll(PLACEHOLDER, toTop(name));
    writeFileSync(join(folder, name), moved);
  }
}

function toTop(file: string): string {
  return "../".repeat(file.split(/[\\/]/).length - 1) || "./";
}

/** Each string that has the placeholder becomes an expression that fills it in. */
function withPageFolder(script: string): string {
  const source = ts.createSourceFile("script.js", script, ts.ScriptTarget.Latest);
  let result = "";
  let done = 0;
  const visit = (node: ts.Node): void => {
    const isString = ts.isStringLiteralLike(node) || ts.isTemplateExpression(node);
    if (!isString) {
      ts.forEachChild(node, visit);
      return;
    }
    const text = node.getText(source);
    if (!text.includes(PLACEHOLDER)) return;
    result += `${script.slice(done, node.getStart(source))}${text}.split("${PLACEHOLDER}").join(${PAGE_FOLDER})`;
    done = node.end;
  };
  visit(source);
  return result + script.slice(done);
}
