import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterAll, expect } from "vitest";
import { main } from "../src/main.js";

/** The built command, for the few tests that need a process: signals, pipes and limits. */
export const CLI = fileURLToPath(new URL("../dist/svm.js", import.meta.url));

/** Runs the command in this process, in a folder of its own that goes when the tests end. */
export function scratchFolder() {
  const cwd = mkdtempSync(join(tmpdir(), "svm-cli-"));
  afterAll(() => rmSync(cwd, { recursive: true }));
  async function svm(args, input = "") {
    const stdin = Readable.from([Buffer.from(input)], { objectMode: false });
    const stdout = new PassThrough();
    const stderr = new PassThrough();
    const printed = text(stdout);
    const messages = text(stderr);
    const status = await main(args, { stdin, stdout, stderr, env: {}, cwd: () => cwd });
    stdout.end();
    stderr.end();
    return { status, stdout: await printed, stderr: await messages };
  }
  return {
    cwd,
    svm,
    /** Runs a command that must succeed, with --json. */
    async json(...args) {
      const { status, stdout, stderr } = await svm([...args, "--json"]);
      expect(status, stderr).toBe(0);
      return JSON.parse(stdout);
    },
    read: (name) => readFileSync(join(cwd, name), "utf8"),
    write: (name, contents) => writeFileSync(join(cwd, name), contents),
  };
}
