import { existsSync, readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Every package and app: its short name, folder and package.json. */
export const MEMBERS = ["packages", "apps"]
  .flatMap((group) => readdirSync(ROOT + group).map((name) => ({ name, folder: `${ROOT}${group}/${name}` })))
  .filter(({ folder }) => existsSync(`${folder}/package.json`))
  .map((member) => ({ ...member, manifest: JSON.parse(readFileSync(`${member.folder}/package.json`, "utf8")) }));

export const LIBRARIES = MEMBERS.filter(({ manifest }) => manifest.exports);

/** Pages, as paths from the root. */
export const MANUAL = [
  "README.md",
  ...readdirSync(`${ROOT}docs`)
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
export const READMES = MEMBERS.map(({ folder }) => `${folder.slice(ROOT.length)}/README.md`).filter((page) =>
  existsSync(ROOT + page),
);

/** A page's runnable examples, each with the lines that its `console.log(…); // output` comments promise. */
export function examplesIn(page) {
  return [...readFileSync(page, "utf8").matchAll(/```js\n(.*?)```/gs)].map(([, code]) => ({
    code,
    output: [...code.matchAll(/console\.log.*; \/\/ (.*)/g)].map(([, line]) => `${line}\n`).join(""),
  }));
}
