// Publishes the tarballs in the folder that the argument names. It leaves out versions that the registry has, so it can
// be run again after a failure. It needs only Node and npm.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { attempt, exitWith, run } from "./programs.mjs";
import { publishedPackages } from "./published.mjs";

function isPublished({ name, version }) {
  const result = attempt("npm", ["view", `${name}@${version}`, "version"], { quiet: true });
  if (result.status !== 0 && !result.stderr?.includes("E404")) exitWith(result);
  return result.stdout.trim() === version;
}

const packages = publishedPackages().map(({ manifest, tarball }) => ({
  manifest,
  file: resolve(process.argv[2] ?? "dist", tarball),
}));

const missing = packages.filter(({ file }) => !existsSync(file));
if (missing.length > 0) {
  console.error(`Nothing was published, since these are missing:\n${missing.map(({ file }) => file).join("\n")}`);
  process.exit(1);
}

for (const { manifest, file } of packages) {
  if (isPublished(manifest)) console.log(`${manifest.name}@${manifest.version} is already published.`);
  else run("npm", ["publish", file, "--access=public"]);
}
