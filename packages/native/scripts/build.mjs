// Builds this machine's binary into prebuilds/, unless it is up to date. With no compiler it says so, and succeeds.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { COMPILER, compile, isSupported, SOURCES } from "./compile.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const output = here(`../prebuilds/${process.platform}-${process.arch}.node`);
const stamp = `${output}.stamp`;

const hash = createHash("sha256").update(readFileSync(here("compile.mjs")));
for (const name of readdirSync(SOURCES, { recursive: true }).sort())
  if (/\.(h|cc)$/.test(name)) hash.update(readFileSync(join(SOURCES, name)));
const flags = process.argv.slice(2);
const digest = [hash.digest("hex"), COMPILER, ...flags].join(" ");
// With no flags asked for, a binary that was built with some is kept.
const isCurrent = (found) => found === digest || (flags.length === 0 && found.startsWith(`${digest} `));

function doWithout(reason) {
  console.error(`${reason}, so @svm/native is not built and WebAssembly does its work.`);
  if (process.env.SVM_TEST_ALL) process.exitCode = 1;
}

if (!existsSync(output) || !existsSync(stamp) || !isCurrent(readFileSync(stamp, "utf8"))) {
  // A binary of older sources must not meet newer TypeScript.
  for (const path of [output, stamp]) rmSync(path, { force: true });
  mkdirSync(here("../prebuilds"), { recursive: true });
  if (!isSupported()) doWithout(`There are no native loops for ${process.platform}-${process.arch}`);
  else if (spawnSync(COMPILER, ["--version"]).status !== 0) doWithout(`No C++ compiler (${COMPILER}) was found`);
  else {
    try {
      await compile(output, { flags });
      writeFileSync(stamp, digest);
    } catch (error) {
      console.error(error.stderr || error.message);
      doWithout(`${COMPILER} failed`);
    }
  }
}
