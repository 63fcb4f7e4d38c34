import { type Model, SvmError } from "@svm/core";
import { Command } from "commander";
import { addDataFlags, DATA_FILE, type DataFlags, toList } from "../input/data-flags.js";
import type { Dataset } from "../input/dataset.js";
import { toNumber } from "../input/flags.js";
import { readModelAndData } from "../input/model-data.js";
import {
  decisionFacts,
  detailFacts,
  evaluate,
  perClassRows,
  printClassTables,
  scoreFacts,
  scoreLines,
} from "../output/evaluation.js";
import { checkWritable, writeOutput } from "../output/files.js";
import { warnOfFlags } from "../output/flags.js";
import { importancesOf, printImportances } from "../output/importance.js";
import { keptNames } from "../output/kept-columns.js";
import { evaluateLabelSets, labelSetFacts, refuseForLabelSets } from "../output/label-sets.js";
import { printFacts, printJson, printMessage, printTable } from "../terminal/print.js";

interface EvaluateFlags extends DataFlags {
  readonly json?: boolean;
  readonly positive?: string;
  readonly coverage?: number;
  readonly importance?: boolean;
  readonly report?: string;
  readonly keep?: readonly string[];
}

/** With more columns, importances take long, so a report has them only if they are asked for. */
const REPORTED_COLUMNS = 100;

export function evaluateCommand(): Command {
  const command = new Command("evaluate")
    .description("score a model on labelled data, beside the best constant answer")
    .argument("<model>", "a saved model")
    .argument("<data>", `${DATA_FILE}; - is standard input`)
    .option("--json", "print the scores as JSON")
    .option("--positive <label>", "the one of two classes that average precision looks for")
    .option("--coverage <share>", "of the intervals to check, if the model has them (default: 0.9)", toNumber)
    .option("--importance", "measure how much the score drops when each column is shuffled")
    .option("--report <file>", "also write one HTML page with the scores, charts and worst mistakes")
    .option("--keep <columns>", "with --report: show these columns too, such as an id, as A,B", toList)
    .addHelpText(
      "after",
      "\nExamples:\n  svm evaluate model.json test.csv\n  svm evaluate model.json test.csv --report report.html",
    );
  return addDataFlags(command).action(evaluateFile);
}

async function evaluateFile(modelPath: string, dataPath: string, flags: EvaluateFlags): Promise<void> {
  const { report, positive, coverage } = flags;
  if (report !== undefined) checkWritable(report, [modelPath, dataPath, flags.labels]);
  else if (flags.keep) throw new SvmError("INVALID_OPTION", "--keep is for --report.");
  const [model, data] = await readModelAndData(modelPath, dataPath, flags);
  warnOfFlags(model, data);
  if (model.kind === "multi-label") {
    refuseForLabelSets(flags, ["report", "importance", "positive", "coverage"]);
    const scores = evaluateLabelSets(model, data);
    if (flags.json) return printJson(scores);
    printFacts(labelSetFacts(scores));
    return printTable("By label", perClassRows({ perClass: scores.perLabel }));
  }
  const kept = keptNames(data, flags.keep);
  const evaluation = evaluate(model, data, { positive, coverage });
  const { scores } = evaluation;
  const measures = flags.importance || (report !== undefined && scores.rows > 1 && hasFewColumns(model, data));
  const unlessAskedFor = (error: unknown): undefined => {
    if (flags.importance || !(error instanceof SvmError && error.code === "TOO_LARGE")) throw error;
  };
  const importances = measures ? await importancesOf(model, data, positive).catch(unlessAskedFor) : undefined;
  if (report !== undefined) {
    // The charting library takes longer to load than most commands take to run.
    const { reportPage } = await import("../report/page.js");
    await writeOutput(report, reportPage({ modelPath, model, data, evaluation, importances, kept }));
    printMessage(`note: the report is in ${report}.`);
  }
  const shown = flags.importance ? importances : undefined;
  if (flags.json) return printJson({ ...scores, importance: shown?.columns });
  printFacts([...scoreFacts(scoreLines(scores)), ...decisionFacts(model, scores), ...detailFacts(scores)]);
  if ("accuracy" in scores) printClassTables(scores);
  if (shown) printImportances(shown);
}

function hasFewColumns({ table, kernel }: Model, { cols }: Dataset): boolean {
  const count = table?.filter(({ type }) => type !== "ignore").length ?? cols;
  return kernel.type !== "precomputed" && count <= REPORTED_COLUMNS;
}
