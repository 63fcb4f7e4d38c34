// The order of the packages. Biome refuses a cycle among the files of one.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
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
      return declared.includes(packageOf(from)) && !(name === "demo" && from.endsWith("/internal"));
    };
    expect(imports.length).toBeGreaterThan(0);
    expect(imports.filter((entry) => !isAllowed(entry))).toEqual([]);
  });
});
