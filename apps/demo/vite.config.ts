import { defineConfig } from "vite";

/** These let the threads of a fit share memory. The site works without them. */
const headers = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/** The playground takes only toy data from @svm/data, and must not get the CSV parser with it. */
const treeshake = { moduleSideEffects: (id: string): boolean => !id.includes("papaparse") };

export default defineConfig({
  base: "./",
  build: { target: "es2022", rollupOptions: { treeshake } },
  worker: { format: "es", rollupOptions: { treeshake } },
  server: { headers },
  preview: { headers },
});
