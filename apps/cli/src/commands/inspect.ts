import type { AnyModel, TableColumn } from "@svm/core";
import { featuresOf, supportCount } from "@svm/core";
import { sum } from "@svm/linalg";
import { Command } from "commander";
import { readModel } from "../input/files.js";
import { fitFacts, isImported, modelFacts, REASONS } from "../output/summary.js";
import { sharesOfWeight } from "../output/weights.js";
import { heaviestWords, isTerm, MAX_SUMMED_MACHINES } from "../output/words.js";
import { withFlags } from "../terminal/flag-names.js";
import { type Fact, printFacts, printJson, printTable, rounded } from "../terminal/print.js";

const SHOWN_WEIGHTS = 10;

export function inspectCommand(): Command {
  return new Command("inspect")
    .description("say what a saved model is, what it takes, and how its fit went")
    .argument("<model>", "a saved model, LIBSVM's model file or an ONNX file")
    .option("--json", "print it as JSON")
    .addHelpText("after", "\nExample:\n  svm inspect model.json")
    .action(async (path: string, { json }: { json?: boolean }) => inspect(await readModel(path, { threads: 1 }), json));
}

function inspect(model: AnyModel, json: boolean | undefined): void {
  const { kind, kernel, table, report } = model;
  const { columns, trainingRows, machines } = model.state;
  const intervals = model.kind === "regressor" ? model.state.intervals : undefined;
  const steps = model.state.steps.map((step) => step.toJSON().type);
  const [C] = machines.fields.C;
  const imported = isImported(model);
  const origin = model.libsvm ? "a file of LIBSVM's, with at least" : "an ONNX file, with";
  const known = imported ? { trainingRows: null, C: null } : { trainingRows, C: C === Infinity ? "Infinity" : C };
  const words = heaviestWords(model);
  const weights = kernel.type === "linear" && machines.length === 1 ? largestWeights(model) : [];
  const usedFeatures = kernel.type === "linear" ? countUsedFeatures(model, machines.length) : undefined;
  if (json) {
    const supportVectors = supportCount(model);
    const classes = "classes" in model ? model.classes : null;
    printJson({
      kind,
      classes,
      threshold: kind === "classifier" ? (model.threshold ?? undefined) : undefined,
      sure: kind === "classifier" ? (model.sure ?? undefined) : undefined,
      settings: model.settings ?? undefined,
      kernel,
      ...known,
      features: columns,
      usedFeatures,
      supportVectors,
      steps,
      table,
      words,
      report,
    });
    return;
  }
  const sameC =
    !imported &&
    machines.fields.C.every((other) => other === C) &&
    kind !== "one-class" &&
    report.solver !== "perceptron";
  const facts: Fact[] = [
    ["Kind", kind],
    [
      imported && !model.libsvm ? "Read from" : "Trained on",
      `${imported ? origin : `${trainingRows} rows,`} ${columns} features`,
    ],
    ["Steps", steps.join(", ") || "none"],
    ...modelFacts(model),
  ];
  if (usedFeatures !== undefined) facts.push(["Features with a weight", String(usedFeatures)]);
  if (intervals) facts.push(["Intervals", `calibrated on ${sum(intervals.scores.map(({ length }) => length))} rows`]);
  if (sameC) facts.push(["C", rounded(C)]);
  if (machines.length === 1) facts.push(["Intercept", rounded(model.intercept)]);
  const warnings = report.warnings.map((warning): Fact => ["Warning", `${withFlags(warning)} [${warning.code}]`]);
  printFacts([...facts, ...(imported ? [] : fitFacts(model)), ...warnings]);
  if (table)
    printTable(
      "Columns",
      table.map((column) => [column.name, ...columnText(column)]),
      { leftColumns: 3 },
    );
  const shares = sharesOfWeight(model);
  if (shares.length > 0) printTable("Columns by their weight in the kernel", shares);
  if (weights.length > 0) printTable("Largest weights, after scaling", weights);
  if (words) {
    const rows = words.map(({ label, terms }) => [String(label), terms.map(({ name }) => name).join(", ")]);
    printTable("Words that weigh most", rows, { leftColumns: 2 });
  }
}

function countUsedFeatures(model: AnyModel, machines: number): number | undefined {
  if (machines > MAX_SUMMED_MACHINES) return undefined;
  const { weights } = featuresOf(model);
  const used = new Set<number>();
  for (let k = 0; k < machines; k++) for (const [column, weight] of weights(k)) if (weight !== 0) used.add(column);
  return used.size;
}

function columnText(column: TableColumn): [string, string] {
  if (column.type === "ignore") return ["not used", REASONS[column.reason]];
  if (column.type === "category") {
    const shown = column.categories.slice(0, 8).map((category) => category || "(missing)");
    return [
      column.type,
      shown.join(", ") + (column.categories.length > 8 ? ` and ${column.categories.length - 8} more` : ""),
    ];
  }
  if (column.type === "text") return [column.type, `${column.features} terms`];
  if (column.type === "vector")
    return [column.type, `${column.fill.length} entries${column.unitLength ? ", scaled to length 1" : ""}`];
  if (column.strict) return [column.type, "refused if missing"];
  if (column.type === "time") return [column.type, `${rounded(column.fill)} seconds if missing`];
  const fill =
    column.type === "date" ? new Date(column.fill * 86_400_000).toJSON()?.slice(0, 10) : rounded(column.fill);
  return [column.type, `${fill} if missing`];
}

function largestWeights(model: AnyModel): string[][] {
  const features = featuresOf(model);
  if (features.hasFeatureMap) return [];
  return [...features.weights()]
    .filter(([column, weight]) => weight !== 0 && !isTerm(features.at(column)))
    .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))
    .slice(0, SHOWN_WEIGHTS)
    .map(([column, weight]) => [features.at(column).name, rounded(weight)]);
}
