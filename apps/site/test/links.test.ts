import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { brokenLinks } from "../src/links.js";
import { pagesFrom } from "../src/pages.js";

function faultsOf(html: string): string[] {
  const outer = mkdtempSync(join(tmpdir(), "svm-site-"));
  onTestFinished(() => rmSync(outer, { recursive: true }));
  const site = join(outer, "my site");
  mkdirSync(join(site, "demo"), { recursive: true });
  writeFileSync(join(outer, "outside.html"), "");
  writeFileSync(join(site, "demo/index.html"), '<a href="../b.html">');
  writeFileSync(join(site, "b.html"), '<h2 id="γ-and-c">');
  writeFileSync(join(site, "a.html"), `<h1 id="top">${html}`);
  return brokenLinks(site);
}

test.each(["./b.html", "b.html#γ-and-c", "b.html#%CE%B3-and-c", "#top", "demo/", "https://example.org/#part"])(
  "a link to %s is sound",
  (address) => {
    expect(faultsOf(`<a class="link" href="${address}">`)).toEqual([]);
  },
);

test.each(["./c.html", "b.html#top", "#γ-and-c", "./", "/b.html", "../outside.html"])(
  "a link to %s is broken",
  (address) => {
    expect(faultsOf(`<a class="link" href="${address}">`)).toEqual([`a.html: ${address}`]);
  },
);

test("a page may fetch nothing from another host", () => {
  const html = '<img src="https://example.org/a.png"><link href="//example.org/a.css"><img src="data:,">';
  expect(faultsOf(html)).toEqual(["a.html: https://example.org/a.png", "a.html: //example.org/a.css"]);
});

test("links into the repository become pages of the site", () => {
  const files = pagesFrom(["docs/deploying.md", "docs/getting-started.md"]);
  expect(files.get("getting-started.md")).toContain("](./package-core.md)");
  expect(files.get("package-core.md")).toMatch(/^# @svm\/core/);
  expect(files.get("file--github-workflows-pages-yml.md")).toContain("deploy-pages");
  expect(files.get("demo.png")).toBeInstanceOf(Uint8Array);
});
