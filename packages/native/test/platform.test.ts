import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { platformName, usesMusl } from "../src/platform.js";

test("the platform's name agrees with Node's own report of its C library", () => {
  const isMusl = process.platform === "linux" && !process.report.getReport().header.glibcVersionRuntime;
  expect(platformName().split("-")).toEqual([process.platform, process.arch, ...(isMusl ? ["musl"] : [])]);
});

test("a program uses musl if that is its loader", () => {
  const folder = mkdtempSync(join(tmpdir(), "svm-platform-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const program = join(folder, "node");
  expect(usesMusl(program)).toBe(false);
  const found = ["/lib/ld-musl-aarch64.so.1", "/lib64/ld-linux-x86-64.so.2"].map((loader) => {
    writeFileSync(program, `\x7fELF${"\0".repeat(700)}${loader}\0`);
    return usesMusl(program);
  });
  expect(found).toEqual([true, false]);
});
