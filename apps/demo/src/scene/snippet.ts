import { rowsOf, type Scene } from "./scene.js";
import { optionsOf, type StepLimit, taskOf, toleranceOf } from "./settings.js";

function literal(fields: object): string {
  const parts = Object.entries(fields)
    .filter(([, value]) => value !== false && value !== "auto")
    .map(([name, value]) => `${name}: ${typeof value === "string" ? `"${value}"` : value}`);
  return parts.length > 0 ? `{ ${parts.join(", ")} }` : "";
}

function list(items: readonly string[], perLine: number): string {
  const lines: string[] = [];
  for (let start = 0; start < items.length; start += perLine)
    lines.push(`  ${items.slice(start, start + perLine).join(", ")},\n`);
  return `[\n${lines.join("")}]`;
}

function dataLines(scene: Scene): string[] {
  const { preset, size, noise, seed, drawn } = scene;
  const needsY = taskOf(scene) !== "one-class";
  if (!drawn && preset !== "blank") {
    const call = `toyData("${preset}", ${literal({ size, noise, seed })})`;
    return ['import { toyData } from "@svm/data";', "", `const { ${needsY ? "X, y" : "X"} } = ${call};`];
  }
  const { X, y } = rowsOf(drawn ?? [], scene);
  const rows = X.map((row) => `[${row.join(", ")}]`);
  return ["", `const X = ${list(rows, 4)};`, ...(needsY ? [`const y = ${list(y.map(String), 12)};`] : [])];
}

/** A program that fits the model on show. */
export function snippetOf(scene: Scene, limit?: StepLimit): string {
  const task = taskOf(scene);
  const score =
    task === "one-class"
      ? '"share of inliers", model.predict(X).filter((side) => side > 0).length / X.length'
      : `"training ${task === "classes" ? "accuracy" : "R²"}", model.score(X, y)`;
  return [
    `import { ${scene.estimator} } from "@svm/core";`,
    ...dataLines(scene),
    `const model = new ${scene.estimator}(${literal({ ...optionsOf(scene), ...toleranceOf(scene), ...limit })}).fit(${task === "one-class" ? "X" : "X, y"});`,
    "",
    `console.log(${score});`,
    `console.log("prediction", model.predict([${task === "regression" ? "[0.5]" : "[0.5, 0.5]"}]));`,
    "",
  ].join("\n");
}
