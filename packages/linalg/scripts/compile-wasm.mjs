// Compiles assembly/ and inlines it as text, so that no user needs a loader or a fetch. There are two programs, so that an
// app that only predicts carries one. SVM_WASM_NAMES=1 keeps the functions' names, for a profiler.
import { mkdirSync, writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";

async function compile(entry, ...flags) {
  let binary;
  const common = `assembly/${entry}.ts -o loops.wasm -O3 --shrinkLevel 1 --noAssert --runtime stub --importMemory --noExportMemory`;
  const memory = "--initialMemory 1 --maximumMemory 65536 --enable simd,threads";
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

/** src/simd/module.ts reads this. Unlike base64 it keeps equal bytes equal, so gzip makes it a third smaller. */
function toText(bytes) {
  const digits = (byte) => (byte < 80 ? [40 + byte] : [119 + Math.floor(byte / 80), 40 + (byte % 80)]);
  return String.fromCharCode(...[...bytes].flatMap(digits));
}

/** A module states whether its memory is shared. The two builds differ in that flag alone, so one is shipped. */
async function inline(name, entry) {
  const [own, shared] = [await compile(entry), await compile(entry, "--sharedMemory")];
  const differences = [...own.keys()].filter((at) => own[at] !== shared[at]);
  if (own.length !== shared.length || differences.length !== 1) {
    throw new Error("The shared-memory build differs in more than its flag. Does assembly/ hold static data?");
  }
  const program = { text: toText(own), flagAt: differences[0], sharedFlag: shared[differences[0]] };
  return `export const ${name} = ${JSON.stringify(program)};\n`;
}

mkdirSync("src/generated", { recursive: true });
writeFileSync(
  "src/generated/wasm.ts",
  (await inline("PAIR_PROGRAM", "pair-program")) + (await inline("VECTOR_PROGRAM", "vector-program")),
);
