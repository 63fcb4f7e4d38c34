// Compiles the C++ with GCC or Clang. The loops are compiled once for each instruction set, and the rest for any processor.
import { execFile } from "node:child_process";
import { mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import headers from "node-api-headers";

export const SOURCES = fileURLToPath(new URL("../cpp", import.meta.url));
export const COMPILER = process.env.CXX || (process.platform === "win32" ? "clang++" : "c++");
const run = promisify(execFile);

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
const COMPILE = { linux: ["-fPIC", "-pthread"], darwin: ["-mmacosx-version-min=11"], win32: [] };

export function isSupported(platform = process.platform, arch = process.arch) {
  return platform in COMPILE && arch in INSTRUCTION_SETS && !(platform === "win32" && arch === "arm64");
}

/** Node supplies the addon's functions as it loads it. Windows wants a library that says so. */
async function addonLinkFlags(folder) {
  if (process.platform === "linux") return ["-shared"];
  if (process.platform === "darwin") return ["-bundle", "-undefined", "dynamic_lookup"];
  const library = join(folder, "node.lib");
  await run("llvm-dlltool", ["-m", "i386:x86-64", "-d", headers.def_paths.node_api_def, "-l", library]);
  return ["-shared", library];
}

/** Builds the addon, or with `main` a program. `portable` adds loops of that many bytes that any processor can run. */
export async function compile(output, { compiler = COMPILER, arch = process.arch, flags = [], main, portable } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "svm-native-"));
  const common = [...COMMON, ...COMPILE[process.platform], ...(process.env.SVM_TEST_ALL ? ["-Werror"] : []), ...flags];
  const sets = [...INSTRUCTION_SETS[arch], ...(portable ? [[`-DSVM_PORTABLE_BYTES=${portable}`, "-Wno-psabi"]] : [])];
  const units = [
    [
      main ?? join(SOURCES, "addon.cc"),
      "-isystem",
      headers.include_dir,
      `-I${SOURCES}`,
      ...(portable ? ["-DSVM_WITH_PORTABLE"] : []),
    ],
    ...sets.map((set) => [join(SOURCES, "loops/loops.cc"), ...set]),
  ];
  try {
    const objects = units.map((_, k) => join(folder, `${k}.o`));
    await Promise.all(units.map((unit, k) => run(compiler, [...common, "-c", ...unit, "-o", objects[k]])));
    // A process that has the old file loaded keeps it.
    const partial = `${output}.${process.pid}.tmp`;
    await run(compiler, [...common, ...objects, ...(main ? [] : await addonLinkFlags(folder)), "-o", partial]);
    renameSync(partial, output);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
