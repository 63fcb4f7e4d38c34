// Writes the tarballs into the folder that the argument names. The packages must be built.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { create, extract } from "tar";
import { pnpm } from "./programs.mjs";
import { publishedPackages } from "./published.mjs";
import { relink } from "./readme-links.mjs";

const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name, GITHUB_SHA: commit = "HEAD" } = process.env;
const repository = server && name ? { url: `${server}/${name}`, commit } : undefined;

/** pnpm has a hook for a packed manifest, but none for a README. */
function repack(from, to, directory) {
  const cwd = `${from}.unpacked`;
  const paths = [];
  mkdirSync(cwd);
  extract({ file: from, cwd, sync: true, onReadEntry: ({ path }) => paths.push(path) });
  const readme = join(cwd, "package/README.md");
  const packedFiles = paths.map((path) => path.replace("package/", ""));
  writeFileSync(readme, relink(readFileSync(readme, "utf8"), { directory, packedFiles, repository }));
  // With no owners or dates, the same files give the same tarball.
  create({ file: to, cwd, sync: true, gzip: true, portable: true, mtime: new Date("2000-01-01") }, paths);
}

const folder = resolve(process.argv[2]);
mkdirSync(folder, { recursive: true });
for (const file of readdirSync(folder)) if (/^svm-.*\.tgz$/.test(file)) rmSync(join(folder, file));

const scratch = mkdtempSync(join(tmpdir(), "svm-pack-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
const packages = publishedPackages();
const filters = packages.map(({ manifest }) => `--filter=${manifest.name}`);
pnpm([...filters, "pack", "--pack-destination", scratch], { quiet: true });
for (const { directory, tarball } of packages) {
  repack(join(scratch, tarball), join(folder, tarball), directory);
  console.log(join(folder, tarball));
}
