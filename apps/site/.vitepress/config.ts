// `vitepress build` does it all: this file writes the pages before the build, and finishes the folder after it.

import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { defineConfig } from "vitepress";
import { makeMovable, PLACEHOLDER } from "../src/any-path.js";
import { brokenLinks } from "../src/links.js";
import { MARKDOWN } from "../src/markdown.js";
import { DEMO_LINK, homePage, referenceIndex, sidebarOf } from "../src/navigation.js";
import { type Files, pagesFrom } from "../src/pages.js";
import { publicEntries, referencePages } from "../src/reference.js";
import { publishedPackages, ROOT, readText } from "../src/repository.js";

const GENERATED = join(ROOT, "apps/site/src/generated");
const srcDir = join(GENERATED, "pages");

const packages = publishedPackages();
const entries = publicEntries(packages);
const manual = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));

rmSync(GENERATED, { recursive: true, force: true });
const files: Files = new Map([
  ...pagesFrom([...manual.map((name) => `docs/${name}`), ...packages.map(({ folder }) => `${folder}/README.md`)]),
  ...(await referencePages(packages, join(GENERATED, "typedoc"))),
  ["api.md", referenceIndex(packages, entries)],
  ["public/demo.png", readFileSync(join(ROOT, "docs/demo.png"))],
  ["public/logo.svg", readText("apps/demo/src/logo.svg")],
]);
files.set("index.md", homePage(String(files.get("index.md"))));
for (const [name, content] of files) {
  mkdirSync(dirname(join(srcDir, name)), { recursive: true });
  writeFileSync(join(srcDir, name), content);
}

export default defineConfig({
  title: "@svm",
  description: "Support vector machines in TypeScript, for Node and the browser",
  base: PLACEHOLDER,
  srcDir,
  outDir: "dist",
  cacheDir: join(GENERATED, "cache"),
  // The site's data has its path, so it must be in a script file.
  metaChunk: true,
  head: [["link", { rel: "icon", href: `${PLACEHOLDER}logo.svg` }]],
  markdown: MARKDOWN,
  // The search index is that large, and is fetched only when the search opens.
  vite: { build: { chunkSizeWarningLimit: 1500 } },
  themeConfig: {
    logo: "/logo.svg",
    nav: [
      { text: "Manual", link: "/getting-started" },
      { text: "API reference", link: "/api" },
      { text: "Demo", ...DEMO_LINK },
    ],
    sidebar: sidebarOf(readText("docs/index.md"), packages, entries),
    outline: [2, 3],
    // The default allows a typing error in three letters, and so finds "svm" for "SVC".
    search: { provider: "local", options: { miniSearch: { searchOptions: { fuzzy: 0.12 } } } },
  },
  buildEnd({ outDir }) {
    // A host would serve it at any depth, where its relative links would fail.
    rmSync(join(outDir, "404.html"));
    makeMovable(outDir);
    cpSync(join(ROOT, "apps/demo/dist"), join(outDir, "demo"), { recursive: true });
    const broken = brokenLinks(outDir);
    if (broken.length > 0) throw new Error(`Broken links:\n${broken.join("\n")}`);
  },
});
