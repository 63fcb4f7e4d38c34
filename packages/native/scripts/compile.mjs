// Compiles the C++ with GCC, Clang or zig. The loops are compiled once for each instruction set, and the rest for any
// processor.
import { execFile } from "node:child_process";
import { copyFileSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import headers from "node-api-headers";
import { platformName } from "../dist/internal.js";

export const SOURCES = fileURLToPath(new URL("../cpp", import.meta.url));
export const COMPILER = process.env.CXX || (process.platform === "win32" ? "clang++" : "c++");
export const THIS_PLATFORM = platformName();
const EXPORTS = fileURLToPath(new URL("exports.map", import.meta.url));
const run = (program, args) => promisify(execFile)(program, args, { maxBuffer: Infinity });

/** Each platform that has a binary, and zig's name for it. Node 20 itself needs glibc 2.28. */
export const PLATFORMS = {
  "linux-x64": "x86_64-linux-gnu.2.28",
  "linux-arm64": "aarch64-linux-gnu.2.28",
  "linux-x64-musl": "x86_64-linux-musl",
  "linux-arm64-musl": "aarch64-linux-musl",
  "darwin-x64": "x86_64-macos.11.0",
  "darwin-arm64": "aarch64-macos.11.0",
  "win32-x64": "x86_64-windows-gnu",
};

const INSTRUCTION_SETS = {
  x64: [
    ["-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl", "-mfma"],
    ["-mavx2", "-mfma"],
  ],
  arm64: [[]],
};

// Without contraction, SMO takes the same steps as in JavaScript.
const COMMON = [
  "-std=c++17",
  "-O3",
  "-ffp-contract=off",
  "-fno-math-errno",
  "-fno-strict-aliasing",
  "-fvisibility=hidden",
  "-Wall",
  "-Wextra",
];

/** Node supplies the addon's functions as it loads it. */
const SYSTEMS = {
  linux: { compile: ["-fPIC", "-pthread"], link: ["-shared"] },
  darwin: { compile: ["-mmacosx-version-min=11"], link: ["-shared", "-undefined", "dynamic_lookup"] },
  win32: { compile: ["-DBUILDING_NODE_EXTENSION"], link: ["-shared"] },
};

/** Options of `compile` that build for any platform on any other. zig links its own C++ library in. */
export function withZig(platform) {
  const compiler = [process.env.ZIG || "zig", "c++", "-target", PLATFORMS[platform]];
  return {
    platform,
    compiler,
    flags: ["-s"],
    // In zig 0.15, AVX-512's flags alone don't allow vectors of 512 bits.
    loopFlags: platform.includes("x64") ? ["-mevex512"] : [],
    linkFlags: platform.startsWith("linux") ? [`-Wl,--version-script=${EXPORTS}`] : [],
  };
}

function windowsUnit(folder) {
  const names = Object.values(headers.symbols.v8).flat();
  writeFileSync(join(folder, "node_api_functions.inc"), names.map((name) => `SVM_IMPORT(${name})\n`).join(""));
  return [join(SOURCES, "windows.cc"), `-I${folder}`];
}

/** Builds the addon, or with `main` a program. `portable` adds loops of that many bytes that any processor can run. */
export async function compile(output, options = {}) {
  const { compiler = [COMPILER], platform = THIS_PLATFORM, main, portable } = options;
  const { flags = [], loopFlags = [], linkFlags = [] } = options;
  const [system, arch] = platform.split("-");
  const [program, ...first] = compiler;
  const folder = mkdtempSync(join(tmpdir(), "svm-native-"));
  const strict = process.env.SVM_TEST_ALL ? ["-Werror"] : [];
  const common = [...first, ...COMMON, ...SYSTEMS[system].compile, ...strict, ...flags];
  const sets = [...INSTRUCTION_SETS[arch], ...(portable ? [[`-DSVM_PORTABLE_BYTES=${portable}`, "-Wno-psabi"]] : [])];
  const units = [
    [
      main ?? join(SOURCES, "addon.cc"),
      "-isystem",
      headers.include_dir,
      `-I${SOURCES}`,
      ...(portable ? ["-DSVM_WITH_PORTABLE"] : []),
    ],
    ...sets.map((set) => [join(SOURCES, "loops/loops.cc"), ...set, ...loopFlags]),
    ...(system === "win32" && !main ? [windowsUnit(folder)] : []),
  ];
  try {
    const objects = units.map((_, k) => join(folder, `${k}.o`));
    await Promise.all(units.map((unit, k) => run(program, [...common, "-c", ...unit, "-o", objects[k]])));
    // Linkers for Windows leave other files beside their output.
    const linked = join(folder, "svm.node");
    const kind = main ? [] : SYSTEMS[system].link;
    await run(program, [...common, ...objects, ...kind, ...linkFlags, "-o", linked]);
    // A process that has the old file loaded keeps it.
    const partial = `${output}.${process.pid}.tmp`;
    copyFileSync(linked, partial);
    renameSync(partial, output);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
