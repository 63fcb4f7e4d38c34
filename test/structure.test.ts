// The order of the packages, and of the folders in each. Biome refuses a cycle among files.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { MEMBERS } from "../test-support/workspace.js";

const NUMERICAL = ["linalg", "kernels", "qp", "linear", "table", "features", "metrics", "model", "core"];
const MAY_USE = {
  linalg: [],
  kernels: ["linalg"],
  qp: ["linalg"],
  linear: ["linalg"],
  table: ["linalg"],
  data: ["linalg", "table"],
  features: ["linalg", "table", "kernels"],
  native: ["linalg", "kernels", "qp", "linear"],
  gpu: ["linalg", "kernels", "qp"],
  metrics: ["linalg"],
  model: ["linalg", "table", "kernels", "features", "metrics", "native"],
  core: ["linalg", "table", "kernels", "qp", "linear", "features", "metrics", "model", "native"],
  cluster: ["linalg", "core"],
  onnx: ["linalg", "table", "features", "metrics", "model"],
  cli: ["linalg", "table", "core", "gpu", "data", "cluster", "onnx"],
  demo: [...NUMERICAL, "gpu", "data", "onnx"],
  bench: [...NUMERICAL, "gpu", "data", "native", "cli"],
  site: [],
};
const RUN_IN_BROWSERS = [...NUMERICAL, "gpu", "data", "onnx", "demo"];

/** The two entries of one folder that an import connects, such as "models/" and "formats/". A file is named without its extension. */
function entriesOf({ file, from }) {
  const paths = [file, join(dirname(file), from)].map((path) => path.replace(/\.[jt]sx?$/, "").split(sep));
  const depth = paths[0].findIndex((part, k) => part !== paths[1][k] || paths.some((path) => k === path.length - 1));
  return paths.map((parts) => parts.slice(0, depth + 1).join("/") + (parts.length > depth + 1 ? "/" : ""));
}

/** The imports that lie on a cycle through a folder. */
function importsOnFolderCycles(imports) {
  const edges = imports.filter(({ from }) => from.startsWith(".")).map((entry) => ({ entry, ends: entriesOf(entry) }));
  const reachableFrom = (start) => {
    const reached = new Set([start]);
    for (const node of reached) for (const { ends } of edges) if (ends[0] === node) reached.add(ends[1]);
    return reached;
  };
  return edges
    .filter(({ ends: [a, b] }) => (a.endsWith("/") || b.endsWith("/")) && reachableFrom(b).has(a))
    .map(({ entry: { file, from } }) => `${file} imports ${from}`);
}

test("a cycle is found between folders at any depth, and through a file beside them", () => {
  const cyclesIn = (...pairs) => importsOnFolderCycles(pairs.map(([file, from]) => ({ file: join(file), from })));
  expect(cyclesIn(["a/x.ts", "../b/x.js"], ["b/y.ts", "../c/x.js"], ["a/y.ts", "./x.js"])).toEqual([]);
  expect(cyclesIn(["a/x.ts", "../b/x.js"], ["b/y.ts", "../c/x.js"], ["c/y.ts", "../a/y.js"])).toHaveLength(3);
  expect(cyclesIn(["a/b/x.ts", "../c/x.js"], ["a/c/y.ts", "../b/y.js"])).toHaveLength(2);
  expect(cyclesIn(["a/x.ts", "../top.js"], ["top.ts", "./a/y.js"])).toHaveLength(2);
});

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
    ...manifest.optionalDependencies,
    ...manifest.imports,
    ...(manifest.private && manifest.devDependencies),
  });

  test("depends only on packages below it", () => {
    const allowed = MAY_USE[name].map((lower) => `@svm/${lower}`);
    const isChecked = (dependency) =>
      dependency.startsWith("@svm/") || (NUMERICAL.includes(name) && !dependency.startsWith("#"));
    expect(declared.filter((dependency) => isChecked(dependency) && !allowed.includes(dependency))).toEqual([]);
    expect(manifest.dependencies ?? {}).not.toHaveProperty("@svm/cluster");
  });

  test("has no cycle between its folders, type imports included", () => {
    expect(importsOnFolderCycles(imports)).toEqual([]);
  });

  test("imports only what it declares", () => {
    const isAllowed = ({ file, from }) => {
      if (from.startsWith("node:")) return !RUN_IN_BROWSERS.includes(name);
      if (from.startsWith("."))
        return resolve(folder, "src", dirname(file), from).startsWith(folder) || from.endsWith(".json");
      return declared.includes(packageOf(from));
    };
    expect(imports.length).toBeGreaterThan(0);
    expect(imports.filter((entry) => !isAllowed(entry))).toEqual([]);
  });
});
