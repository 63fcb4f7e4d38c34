// Builds binaries into prebuilds/, unless they are up to date. The package's TypeScript must be built first.
//
//   build.mjs                     This machine's, with its compiler. With no compiler it says so, and succeeds.
//   build.mjs --zig [PLATFORM…]   Those that are published, or the named ones, with zig.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { COMPILER, compile, PLATFORMS, SOURCES, THIS_PLATFORM, withZig } from "./compile.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const binaryOf = (platform) => here(`../prebuilds/${platform}.node`);
const stampOf = (platform) => `${binaryOf(platform)}.stamp`;

const hash = createHash("sha256").update(readFileSync(here("compile.mjs")));
for (const name of readdirSync(SOURCES, { recursive: true }).sort())
  if (/\.(h|cc)$/.test(name)) hash.update(readFileSync(join(SOURCES, name)));
const digest = hash.digest("hex");

/** The compiler that built a platform's binary, if it has one of the present sources. */
function builtBy(platform) {
  if (!existsSync(binaryOf(platform)) || !existsSync(stampOf(platform))) return undefined;
  const [sources, compiler] = readFileSync(stampOf(platform), "utf8").split("\n");
  return sources === digest ? compiler : undefined;
}

function remove(platform) {
  for (const path of [binaryOf(platform), stampOf(platform)]) rmSync(path, { force: true });
}

async function build(platform, compilerName, options) {
  remove(platform);
  await compile(binaryOf(platform), options);
  writeFileSync(stampOf(platform), `${digest}\n${compilerName}`);
}

function doWithout(reason) {
  console.error(`${reason}, so @svm/native is not built and WebAssembly does its work.`);
  if (process.env.SVM_TEST_ALL) process.exitCode = 1;
}

async function buildForThisMachine() {
  // A binary that is to be published is kept, so that the tests run on it.
  if ([COMPILER, "zig"].includes(builtBy(THIS_PLATFORM))) return;
  if (!(THIS_PLATFORM in PLATFORMS)) return doWithout(`There are no native loops for ${THIS_PLATFORM}`);
  if (spawnSync(COMPILER, ["--version"]).status !== 0) return doWithout(`No C++ compiler (${COMPILER}) was found`);
  try {
    await build(THIS_PLATFORM, COMPILER);
  } catch (error) {
    console.error(error.stderr || error.message);
    doWithout(`${COMPILER} failed`);
  }
}

async function buildWithZig(platforms) {
  for (const platform of platforms) {
    if (!(platform in PLATFORMS)) throw new Error(`${platform} is not one of ${Object.keys(PLATFORMS).join(", ")}.`);
    if (builtBy(platform) !== "zig") await build(platform, "zig", withZig(platform));
    console.log(binaryOf(platform));
  }
}

const { values, positionals } = parseArgs({ options: { zig: { type: "boolean" } }, allowPositionals: true });
mkdirSync(here("../prebuilds"), { recursive: true });
// A binary of older sources must not meet newer TypeScript, here or in a tarball.
for (const platform of Object.keys(PLATFORMS)) if (!builtBy(platform)) remove(platform);
if (!values.zig) await buildForThisMachine();
else {
  try {
    await buildWithZig(positionals.length > 0 ? positionals : Object.keys(PLATFORMS));
  } catch (error) {
    const isMissing = error.code === "ENOENT" && error.syscall.startsWith("spawn");
    console.error(
      isMissing ? "zig was not found. Put it on the PATH, or name it in ZIG." : error.stderr || error.message,
    );
    process.exitCode = 1;
  }
}
