// The order of the packages. Biome refuses a cycle among the files of one.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { MEMBERS } from "../test-support/workspace.js";

const NUMERICAL = ["linalg", "kernels", "qp", "linear", "features", "core"];
const MAY_USE = {
  linalg: [],
  kernels: ["linalg"],
  qp: ["linalg"],
  linear: ["linalg"],
  data: ["linalg"],
  features: ["linalg", "kernels"],
  core: ["linalg", "kernels", "qp", "linear", "features"],
  cluster: ["linalg", "core"],
  cli: ["linalg", "core", "data", "cluster"],
  demo: [...NUMERICAL, "data"],
  bench: [...NUMERICAL, "data"],
};
const RUN_IN_BROWSERS = [...NUMERICAL, "data", "demo"];
/** They show that the public entries are enough to build a product on. */
const FRONT_ENDS = ["cli", "demo"];

describe.each(MEMBERS)("$name", ({ name, folder, manifest }) => {
  const imports = readdirSync(`${folder}/src`, { recursive: true })
    .filter((file) => /\.tsx?$/.test(file) && !file.startsWith("generated"))
    .flatMap((file) => {
      const text = readFileSync(`${folder}/src/${file}`, "utf8").replace(/^import type .* from "node:.*$/gm, "");
      return ts.preProcessFile(text).importedFiles.map(({ fileName: from }) => ({ file, from }));
    });
  const packageOf = (from) => /^(@[^/]+\/)?[^/]+/.exec(from)[0];
  const declared = Object.keys({
    ...manifest.dependencies,
    ...manifest.peerDependencies,
    ...(manifest.private && manifest.devDependencies),
  });

  test("depends only on packages below it", () => {
    const allowed = MAY_USE[name].map((lower) => `@svm/${lower}`);
    const isChecked = (dependency) => dependency.startsWith("@svm/") || NUMERICAL.includes(name);
    expect(declared.filter((dependency) => isChecked(dependency) && !allowed.includes(dependency))).toEqual([]);
    expect(manifest.dependencies ?? {}).not.toHaveProperty("@svm/cluster");
  });

  test("imports only what it declares", () => {
    const isAllowed = ({ file, from }) => {
      if (from.startsWith("node:")) return !RUN_IN_BROWSERS.includes(name);
      if (from.startsWith("."))
        return resolve(folder, "src", dirname(file), from).startsWith(folder) || from.endsWith(".json");
      return declared.includes(packageOf(from)) && !(FRONT_ENDS.includes(name) && from.endsWith("/internal"));
    };
    expect(imports.length).toBeGreaterThan(0);
    expect(imports.filter((entry) => !isAllowed(entry))).toEqual([]);
  });

  test.runIf(FRONT_ENDS.includes(name))("has no cycle between its folders, type imports included", () => {
    // A file directly in src counts as a folder of its own.
    const folderOf = (path) => path.split(sep)[0].replace(/\.(js|tsx?)$/, "");
    let edges = imports
      .filter(({ from }) => from.startsWith("."))
      .map(({ file, from }) => [folderOf(file), folderOf(join(dirname(file), from))])
      .filter(([importer, imported]) => importer !== imported);
    // Drops the imports of folders that import nothing, until only cycles and the ways into them are left.
    for (let before = Infinity; edges.length < before; ) {
      before = edges.length;
      const importers = new Set(edges.map(([importer]) => importer));
      edges = edges.filter(([, imported]) => importers.has(imported));
    }
    expect([...new Set(edges.map((edge) => edge.join(" → ")))]).toEqual([]);
  });
});
