// The manual and the READMEs as the site's pages. They are written to be read in the repository, so their links are
// turned into links between pages. Every page is at the top of the site, which `any-path.ts` relies on.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT, readText } from "./repository.js";

/** A file's content, by its name. */
export type Files = Map<string, string | Uint8Array>;

const IMAGE = /\.(png|svg|jpe?g|gif|webp)$/;
/** Code is matched too, so that what looks like a link in it is passed over. */
const CODE_OR_LINK = /(`+).*?\1|\]\((?![a-z]+:)([^)#\s]+)(#[^)\s]*)?\)/gs;

/** What a file or a folder of the repository is called on the site. */
export function nameOf(path: string): string {
  const readme = /^(?:packages|apps)\/([^/]+)\/README\.md$/.exec(path);
  if (readme) return `package-${readme[1]}.md`;
  if (posix.dirname(path) === "docs") return posix.basename(path);
  const name = `file-${path.replaceAll("/", "-")}`;
  return IMAGE.test(path) ? name : `${name.replaceAll(".", "-")}.md`;
}

/** The given files of the repository, and all that their links lead to. */
export function pagesFrom(paths: readonly string[]): Files {
  const files: Files = new Map();
  const wanted = new Set(paths);
  for (const path of wanted) {
    if (IMAGE.test(path)) {
      files.set(nameOf(path), readFileSync(join(ROOT, path)));
      continue;
    }
    const page = markdownOf(path).replace(CODE_OR_LINK, (match, _ticks, link?: string, anchor = "") => {
      if (link === undefined) return match;
      const target = targetOf(link, path);
      wanted.add(target);
      return `](./${nameOf(target)}${anchor})`;
    });
    files.set(nameOf(path), page);
  }
  return files;
}

function targetOf(link: string, from: string): string {
  const path = posix.join(posix.dirname(from), link).replace(/\/$/, "");
  if (path.startsWith("..") || !existsSync(join(ROOT, path))) throw new Error(`Broken link in ${from}: ${link}`);
  const readme = posix.join(path, "README.md");
  return existsSync(join(ROOT, readme)) ? readme : path;
}

/** A source file is shown as code, and a folder as a list, so that the site needs no link to a host of the repository. */
function markdownOf(path: string): string {
  if (path.endsWith(".md")) return readText(path);
  const head = `---\nsearch: false\n---\n\n# ${path}\n\n`;
  if (statSync(join(ROOT, path)).isDirectory()) {
    const items = readdirSync(join(ROOT, path)).map((name) => `- [\`${name}\`](${posix.basename(path)}/${name})\n`);
    return head + items.join("");
  }
  const fence = "`".repeat(8);
  return `${head}${fence}${posix.extname(path).slice(1)}\n${readText(path).trimEnd()}\n${fence}\n`;
}
