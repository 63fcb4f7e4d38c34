import { defineConfig } from "tsup";

export default defineConfig({ entry: ["src/svm.ts"], format: "esm", target: "node20", clean: true });
