import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { examplesIn, MANUAL, READMES, ROOT } from "../test-support/workspace.js";

// The packages' own READMEs run where they are installed, in packaging.test.ts.
test.each(MANUAL.flatMap((page) => examplesIn(ROOT + page).map((example) => ({ page, ...example }))))(
  "an example in $page prints what its comments say",
  ({ code, output }) => {
    const options = { cwd: `${ROOT}packages/core`, env: { ...process.env, FORCE_COLOR: "0" }, encoding: "utf8" };
    expect(spawnSync(process.execPath, ["--input-type=module", "-e", code], options)).toMatchObject({
      stdout: output,
      stderr: "",
    });
  },
);

test("the index, from which the site's sidebar is made, lists every page", () => {
  const listed = [...readFileSync(`${ROOT}docs/index.md`, "utf8").matchAll(/^\| \[.*?\]\((.*?)\)/gm)];
  const known = ["README.md", "docs/index.md", ...listed.map(([, page]) => `docs/${page}`)];
  expect(MANUAL.filter((page) => !known.includes(page))).toEqual([]);
});

test.each([...MANUAL, ...READMES])("every link in %s leads somewhere", (page) => {
  const anchorsOf = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = [
    ...readFileSync(ROOT + page, "utf8")
      .replace(/```.*?```/gs, "")
      .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
  ];
  const broken = links.filter(([, path, anchor]) => {
    const file = path ? join(ROOT, dirname(page), path) : ROOT + page;
    return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
