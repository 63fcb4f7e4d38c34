import { createHash } from "node:crypto";
import { defineConfig, type Plugin } from "vite";

/** These let the threads of a fit share memory. The site works without them. */
const headers = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/** The playground takes only toy data from @svm/data, and must not get the CSV parser with it. */
const treeshake = { moduleSideEffects: (id: string): boolean => !/papaparse|chardet/.test(id) };

/**
 * @svm/core holds the program of its threads as a string, which is half of its size. Most visits start no thread, so the
 * program moves to a file that a thread fetches when it starts.
 */
function threadProgramOnDemand(): Plugin {
  return {
    name: "thread-program-on-demand",
    apply: "build",
    transform(code) {
      const start = code.indexOf("var WORKER_SOURCE = ");
      if (start < 0) return undefined;
      const statement = this.parse(code).body.find((node) => "start" in node && node.start === start);
      const literal = statement?.type === "VariableDeclaration" ? statement.declarations[0].init : undefined;
      if (literal?.type !== "Literal" || !("end" in literal)) return this.error("WORKER_SOURCE is not a string.");
      const source = String(literal.value);
      const name = `thread-${createHash("sha256").update(source).digest("hex").slice(0, 8)}.js`;
      this.emitFile({ type: "asset", fileName: `assets/${name}`, source });
      const loader = `"importScripts(" + JSON.stringify(new URL(/* @vite-ignore */ "${name}", import.meta.url)) + ")"`;
      return `${code.slice(0, start)}var WORKER_SOURCE = ${loader}${code.slice(Number(literal.end))}`;
    },
  };
}

export default defineConfig({
  base: "./",
  build: { target: "es2022", rollupOptions: { treeshake } },
  worker: { format: "es", plugins: () => [threadProgramOnDemand()], rollupOptions: { treeshake } },
  server: { headers },
  preview: { headers },
});
