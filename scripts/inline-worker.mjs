// Inlines the worker as a string. A worker file found by URL breaks in bundlers; a string goes wherever the code goes.
// Run in a package, with the worker's entry as the argument.
import { mkdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

// A worker starts workers of its own. The program is one named function, which gives its own source.
const ownSource = {
  name: "own-source",
  setup(build) {
    build.onResolve({ filter: /generated\/worker\.js$/ }, ({ path }) => ({ path, namespace: "own-source" }));
    build.onLoad({ filter: /./, namespace: "own-source" }, () => ({
      contents: 'export const WORKER_SOURCE = "(" + svmWorker + ")()";',
    }));
  },
};

// A worker has no file to search from, so its parent tells it where @svm/native is.
const nativeFromParent = {
  name: "native-from-parent",
  setup(build) {
    build.onResolve({ filter: /^#native$/ }, ({ path }) => ({ path, namespace: "native-from-parent" }));
    build.onLoad({ filter: /./, namespace: "native-from-parent" }, () => ({
      contents:
        'export const locateNative = () => globalThis.process?.getBuiltinModule?.("node:worker_threads").workerData;',
    }));
  },
};

const { outputFiles } = await build({
  entryPoints: [process.argv[2]],
  bundle: true,
  format: "iife",
  target: "es2022",
  minify: true,
  write: false,
  plugins: [ownSource, nativeFromParent],
  banner: { js: "(function svmWorker() {" },
  footer: { js: "})()" },
});
mkdirSync("src/generated", { recursive: true });
writeFileSync(
  "src/generated/worker.ts",
  `export const WORKER_SOURCE: string = ${JSON.stringify(outputFiles[0].text)};\n`,
);
