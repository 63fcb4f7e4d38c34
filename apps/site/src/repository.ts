// What the site is made from.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT: string = fileURLToPath(new URL("../../..", import.meta.url));

export interface Package {
  readonly name: string;
  /** From the root, such as "packages/core". */
  readonly folder: string;
  readonly description: string;
  readonly private?: boolean;
  readonly exports?: Readonly<Record<string, unknown>>;
  readonly dependencies?: Readonly<Record<string, string>>;
}

export function readText(path: string): string {
  return readFileSync(join(ROOT, path), "utf8");
}

/** The packages that people install, by name. */
export function publishedPackages(): Package[] {
  return ["packages", "apps"]
    .flatMap((group) => readdirSync(join(ROOT, group)).map((name) => `${group}/${name}`))
    .filter((folder) => existsSync(join(ROOT, folder, "package.json")))
    .map((folder): Package => ({ ...JSON.parse(readText(`${folder}/package.json`)), folder }))
    .filter((member) => !member.private)
    .sort((a, b) => a.name.localeCompare(b.name));
}
