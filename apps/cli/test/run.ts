import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect } from "vitest";

export const CLI = fileURLToPath(new URL("../dist/svm.js", import.meta.url));

/** The built command, in a folder of its own that goes when the tests end. */
export function scratchFolder() {
  const cwd = mkdtempSync(join(tmpdir(), "svm-cli-"));
  afterAll(() => rmSync(cwd, { recursive: true }));
  const svm = (args, input) =>
    spawnSync(process.execPath, [CLI, ...args], { cwd, input, encoding: "utf8", maxBuffer: 2 ** 28 });
  return {
    cwd,
    svm,
    /** Runs a command that must succeed, with --json. */
    json(...args) {
      const { status, stdout, stderr } = svm([...args, "--json"]);
      expect(status, stderr).toBe(0);
      return JSON.parse(stdout);
    },
    read: (name) => readFileSync(join(cwd, name), "utf8"),
    write: (name, contents) => writeFileSync(join(cwd, name), contents),
  };
}
