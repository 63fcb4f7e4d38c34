// The checks that need Debian's compilers and emulator: formatting, the addon's tests under AddressSanitizer and UBSan,
// its threads under ThreadSanitizer, and the NEON loops under qemu. The packages must be built.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { COMPILER, compile, SOURCES } from "./compile.mjs";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const main = fileURLToPath(new URL("../test/loops_test.cc", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "svm-sanitize-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

function run(title, program, args, env = {}) {
  console.log(title);
  execFileSync(program, args, { cwd: root, stdio: "inherit", env: { ...process.env, ...env } });
}

const sources = readdirSync(SOURCES, { recursive: true }).filter((name) => /\.(h|cc)$/.test(name));
run("clang-format", "clang-format", ["--dry-run", "--Werror", main, ...sources.map((name) => join(SOURCES, name))]);

const [addon, threads, neon] = ["addon.node", "threads", "neon"].map((name) => join(folder, name));
await compile(addon, {
  flags: ["-O1", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"],
});
const libraries = ["libasan.so", "libstdc++.so"].map((name) =>
  execFileSync(COMPILER, [`-print-file-name=${name}`], { encoding: "utf8" }).trim(),
);
const tests = ["packages/native", "test/backends.test.ts"];
// Node does not free its own memory at exit.
const sanitized = {
  SVM_TEST_ADDON: addon,
  LD_PRELOAD: libraries.join(" "),
  ASAN_OPTIONS: "detect_leaks=0:allocator_may_return_null=1",
};
run("AddressSanitizer and UBSan", process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...tests], sanitized);

// The portable loops have AVX-512's width, so that is tested on any processor.
await compile(threads, { main, portable: 64, flags: ["-O1", "-fsanitize=thread"] });
run("ThreadSanitizer", threads, []);

await compile(neon, { main, compiler: ["aarch64-linux-gnu-g++"], platform: "linux-arm64", flags: ["-static"] });
run("NEON", "qemu-aarch64", [neon]);
