// Inlines the worker as a string. A worker file found by URL breaks in bundlers; a string goes wherever the code goes.
import { mkdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: ["src/parallel/worker.ts"],
  bundle: true,
  format: "iife",
  target: "es2022",
  minify: true,
  write: false,
});
mkdirSync("src/generated", { recursive: true });
writeFileSync(
  "src/generated/worker.ts",
  `export const WORKER_SOURCE: string = ${JSON.stringify(outputFiles[0].text)};\n`,
);
