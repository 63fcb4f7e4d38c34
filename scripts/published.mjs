import { existsSync, readdirSync, readFileSync } from "node:fs";
import { root } from "./programs.mjs";

/** The packages that are published, each after those that it needs: its folder, manifest and tarball's name. */
export function publishedPackages() {
  const members = new Map();
  for (const group of ["packages", "apps"])
    for (const name of readdirSync(root + group)) {
      const directory = `${group}/${name}`;
      if (!existsSync(`${root}${directory}/package.json`)) continue;
      const manifest = JSON.parse(readFileSync(`${root}${directory}/package.json`, "utf8"));
      const tarball = `${manifest.name.slice(1).replace("/", "-")}-${manifest.version}.tgz`;
      if (!manifest.private) members.set(manifest.name, { directory, manifest, tarball });
    }

  const ordered = new Set();
  const add = (name) => {
    const member = members.get(name);
    if (!member || ordered.has(member)) return;
    const { dependencies, optionalDependencies, peerDependencies } = member.manifest;
    Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies }).forEach(add);
    ordered.add(member);
  };
  [...members.keys()].forEach(add);
  return [...ordered];
}
