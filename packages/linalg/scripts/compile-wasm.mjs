// Compiles assembly/ and inlines it as base64, so that no user needs a loader or a fetch.
import { mkdirSync, writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";

async function compile(...flags) {
  let binary;
  const common = "assembly/index.ts -o loops.wasm -O3 --noAssert --runtime stub --importMemory --noExportMemory";
  const memory = "--initialMemory 1 --maximumMemory 65536 --enable simd,threads";
  const { error } = await asc.main(
    [...common.split(" "), ...memory.split(" "), ...flags, ...(process.env.SVM_WASM_NAMES ? ["--debug"] : [])],
    {
      stderr: process.stderr,
      writeFile(_name, contents) {
        binary = contents;
      },
    },
  );
  if (error) throw error;
  return binary;
}

// A module states whether its memory is shared. The two builds differ in that flag alone, so one is shipped.
const own = await compile();
const shared = await compile("--sharedMemory");
const differences = [...own.keys()].filter((at) => own[at] !== shared[at]);
if (own.length !== shared.length || differences.length !== 1) {
  throw new Error("The shared-memory build differs in more than its flag. Does assembly/ hold static data?");
}

mkdirSync("src/generated", { recursive: true });
writeFileSync(
  "src/generated/wasm.ts",
  `export const WASM_BASE64: string = "${Buffer.from(own).toString("base64")}";
export const SHARED_FLAG_AT: number = ${differences[0]};
export const SHARED_FLAG: number = ${shared[differences[0]]};
`,
);
