import { defineConfig } from "tsup";

export default defineConfig([
  {
    entry: ["src/bench.ts", "src/runners/svm.ts", "src/runners/libsvm-js.ts", "src/runners/table.ts"],
    format: "esm",
    target: "node20",
  },
  { entry: { page: "src/runners/page.ts" }, format: "esm", platform: "browser", noExternal: [/./] },
]);
