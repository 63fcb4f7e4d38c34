// The command as one file, for an install from git. It needs the packages built.
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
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

const outfile = process.argv[2] ?? fromRoot("apps/cli/bundle/svm.js");

// An addon cannot be bundled, so @svm/native is copied beside the bundle.
const [native, prebuilds] = [join(dirname(outfile), "native"), fromRoot("packages/native/prebuilds")];
cpSync(fromRoot("packages/native/dist/internal.js"), join(native, "dist/internal.cjs"));
if (existsSync(prebuilds)) cpSync(prebuilds, join(native, "prebuilds"), { recursive: true });
const nativeBeside = {
  name: "native-beside",
  setup(build) {
    build.onResolve({ filter: /^#native$/ }, ({ path }) => ({ path, namespace: "native-beside" }));
    build.onLoad({ filter: /./, namespace: "native-beside" }, () => ({
      contents: 'export const locateNative = () => __dirname + "native/dist/internal.cjs";',
    }));
  },
};

await build({
  entryPoints: [fromRoot("apps/cli/dist/svm.js")],
  outfile,
  plugins: [nativeBeside],
  bundle: true,
  external: ["webgpu"],
  // A package's tsconfig.json would send `#dawn` to the side for browsers.
  tsconfigRaw: {},
  platform: "node",
  format: "esm",
  target: "node20",
  banner: { js: COMMON_JS },
  logLevel: "error",
});
