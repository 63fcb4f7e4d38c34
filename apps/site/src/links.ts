// The check of the finished folder. VitePress's own knows nothing of anchors, the navigation or the demo.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const ADDRESS = /<(\w+)\s(?:[^>]*?\s)?(?:href|src)="([^"]*)"/g;
const ID = /\sid="([^"]*)"/g;

/** A line for each link that leads nowhere, and for each file that a page would fetch from outside the folder. */
export function brokenLinks(folder: string): string[] {
  const top = pathToFileURL(join(folder, "/")).href;
  const pages = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".html"))
    .map((name) => ({ name, file: join(folder, name), html: readFileSync(join(folder, name), "utf8") }));
  const ids = new Map(pages.map(({ file, html }) => [file, new Set(Array.from(html.matchAll(ID), ([, id]) => id))]));

  const isSound = (tag: string, url: URL): boolean => {
    if (url.protocol !== "file:") return tag === "a" || url.protocol === "data:";
    if (!url.href.startsWith(top)) return false;
    const file = join(fileURLToPath(url), url.pathname.endsWith("/") ? "index.html" : "");
    return url.hash ? (ids.get(file)?.has(decodeURIComponent(url.hash.slice(1))) ?? false) : existsSync(file);
  };
  return pages.flatMap(({ name, file, html }) =>
    [...html.matchAll(ADDRESS)]
      .filter(([, tag, address]) => !isSound(tag, new URL(address, pathToFileURL(file))))
      .map(([, , address]) => `${name}: ${address}`),
  );
}
