// The command as one file with everything in it, for an install from git. It needs the packages built.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** What dependencies in CommonJS expect to find. */
const COMMON_JS = `
import { createRequire as requireFrom } from "node:module";
import { fileURLToPath as pathOfUrl } from "node:url";
const require = requireFrom(import.meta.url);
const __filename = pathOfUrl(import.meta.url);
const __dirname = pathOfUrl(new URL(".", import.meta.url));`;

await build({
  entryPoints: [fromRoot("apps/cli/dist/svm.js")],
  outfile: process.argv[2] ?? fromRoot("apps/cli/bundle/svm.js"),
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  banner: { js: COMMON_JS },
  logLevel: "error",
});
