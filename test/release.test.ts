// A dry run of Changesets, on a copy of the manifests.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { MEMBERS, ROOT } from "../test-support/workspace.js";

const published = MEMBERS.filter(({ manifest }) => !manifest.private);
const manifestPath = ({ folder }) => `${folder.slice(ROOT.length)}/package.json`;

test("minor changes give every package the next minor version, release after release", () => {
  const copy = mkdtempSync(join(tmpdir(), "svm-release-"));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  for (const path of [".changeset/config.json", "package.json", "pnpm-workspace.yaml", ...MEMBERS.map(manifestPath)])
    cpSync(ROOT + path, join(copy, path));
  symlinkSync(`${ROOT}node_modules`, join(copy, "node_modules"), "junction");
  const [major, minor] = published[0].manifest.version.split(".").map(Number);
  const bumps = published.map(({ manifest }) => `"${manifest.name}": minor\n`).join("");
  for (const release of [1, 2]) {
    writeFileSync(join(copy, ".changeset/feature.md"), `---\n${bumps}---\n\nA feature.\n`);
    execFileSync(process.execPath, [`${ROOT}node_modules/@changesets/cli/bin.js`, "version"], {
      cwd: copy,
      stdio: "pipe",
    });
    const versions = published.map(
      (member) => JSON.parse(readFileSync(join(copy, manifestPath(member)), "utf8")).version,
    );
    expect([...new Set(versions)]).toEqual([`${major}.${minor + release}.0`]);
  }
});
