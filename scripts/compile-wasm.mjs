// Compiles a package's assembly/index.ts into src/generated/wasm.ts, so that no user needs a loader or a fetch.
// Each argument NAME=FILE adds a program with that entry file.
// SVM_WASM_NAMES=1 keeps the functions' names, for a profiler.
import { mkdirSync, writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";

async function compile(entry, ...flags) {
  let binary;
  const common = `${entry} -o loops.wasm -O3 --shrinkLevel 1 --noAssert --runtime stub`;
  const memory = "--importMemory --noExportMemory --initialMemory 1 --maximumMemory 65536 --enable simd,threads";
  if (process.env.SVM_WASM_NAMES) flags.push("--debug");
  const { error } = await asc.main([...common.split(" "), ...memory.split(" "), ...flags], {
    stderr: process.stderr,
    writeFile(_name, contents) {
      binary = contents;
    },
  });
  if (error) throw error;
  return binary;
}

// `moduleOf` in linalg reads this. Nine bytes in ten take one character, which gzips better than hex or base64.
const spell = (value) => "~".repeat(value / 86) + String.fromCharCode(40 + (value % 86));

async function programOf(entry) {
  // A module states whether its memory is shared. The two builds differ in that flag alone, so one is shipped.
  const [own, shared] = [await compile(entry), await compile(entry, "--sharedMemory")];
  const differences = [...own.keys()].filter((at) => own[at] !== shared[at]);
  if (own.length !== shared.length || differences.length !== 1) {
    throw new Error("The shared-memory build differs in more than its flag. Does assembly/ hold static data?");
  }
  const [flagAt] = differences;
  const text = Array.from(own, (byte) => spell((byte + 3) % 256)).join("");
  return { text, length: own.length, flagAt, sharedFlag: shared[flagAt] };
}

let source = "";
for (const [name, entry] of ["PROGRAM=assembly/index.ts", ...process.argv.slice(2)].map((given) => given.split("=")))
  source += `export const ${name} = ${JSON.stringify(await programOf(entry))};\n`;
mkdirSync("src/generated", { recursive: true });
writeFileSync("src/generated/wasm.ts", source);
