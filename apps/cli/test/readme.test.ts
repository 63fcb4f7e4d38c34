import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const pages = [
  ["README.md", "core"],
  ...readdirSync(`${root}docs`).map((page) => [`docs/${page}`, "core"]),
  ...readdirSync(`${root}packages`).map((name) => [`packages/${name}/README.md`, name]),
];
const examples = pages.flatMap(([page, name]) =>
  [...readFileSync(root + page, "utf8").matchAll(/```js\n(.*?)```/gs)].map(([, code]) => ({ page, name, code })),
);

test.each(examples)("an example in $page prints what its comments say", ({ name, code }) => {
  const cwd = `${root}packages/${name}`;
  const env = { ...process.env, FORCE_COLOR: "0" };
  const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", code], {
    cwd,
    env,
    encoding: "utf8",
  });
  expect(stderr).toBe("");
  expect(stdout.trimEnd().split("\n")).toEqual(
    [...code.matchAll(/console\.log.*; \/\/ (.*)/g)].map(([, output]) => output),
  );
});
