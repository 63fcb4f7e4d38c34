import { defineConfig } from "vite";

/** These let the threads of a fit share memory. The site works without them. */
const headers = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

export default defineConfig({
  base: "./",
  build: {
    target: "es2022",
    // The page takes only toy data from @svm/data, and must not get the CSV parser with it.
    rollupOptions: { treeshake: { moduleSideEffects: (id) => !id.includes("papaparse") } },
  },
  worker: { format: "es" },
  server: { headers },
  preview: { headers },
});
