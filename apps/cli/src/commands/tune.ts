import {
  type AnyModel,
  type Executor,
  type Metric,
  SvmError,
  type TrainedModel,
  type Tuning,
  trainModel,
} from "@svm/core";
import type { Gpu } from "@svm/gpu";
import { Command, Option } from "commander";
import { toList } from "../input/data-flags.js";
import { addEstimatorFlags, estimatorOptions, toNumber } from "../input/flags.js";
import { withGpu } from "../input/gpu.js";
import { type Fact, printMessage, printWarnings, rounded } from "../terminal/print.js";
import { withProgressBar } from "../terminal/progress-bar.js";
import { loadCluster, redisUrl } from "../training/cluster.js";
import { gridFromFlags } from "../training/grid.js";
import { pointText, printHeatMap } from "../training/heat-map.js";
import { untilInterrupted } from "../training/interrupt.js";
import { addJobFlags, type JobFlags, namingFile, openJob } from "../training/job.js";
import { saveAndReport } from "../training/report.js";

interface TuneFlags extends JobFlags {
  readonly grid?: readonly string[];
  readonly folds: number;
  readonly metric?: Metric;
  readonly holdOut: number;
  readonly searchRows: number;
  readonly redis?: string | true;
  readonly patienceSeconds?: number;
}

const FEW_ROWS = 20;

export function tuneCommand(): Command {
  const command = new Command("tune")
    .description("search for the best options, score them on held-out rows, and save the model")
    .option("--json", "print { best, metric, baseline, results, report, test } as JSON")
    .option("--grid <option=values>", "search this option too, as kernel=rbf,linear", toList)
    .option("--folds <n>", "the number of cross-validation folds", toNumber, 5)
    .option("--group <column>", "keep rows that agree in this column together, in folds and held out")
    .option(
      "--metric <name>",
      "accuracy (default), balancedAccuracy, macroF1, microF1, averagePrecision, rocAuc, brierScore, logLoss; r2 (default), rmse, mse, mae",
    )
    .addOption(
      new Option("--hold-out <share>", "the share of rows kept out of the search, to score its result; 0 is none")
        .argParser(toNumber)
        .default(0.2)
        .conflicts("test"),
    )
    .option("--search-rows <n>", "search on a sample of at most this many rows; inf is all", toNumber, 5000)
    .addOption(
      new Option("--redis [url]", "search on the machines that run svm worker; with no URL, $SVM_REDIS_URL").conflicts(
        "gpu",
      ),
    )
    .option(
      "--patience-seconds <n>",
      "give up when Redis or every worker has been away this long (default: 60)",
      toNumber,
    )
    .addHelpText(
      "after",
      "\n-C, --gamma, --nu, --epsilon and --lambda take lists. C or nu, and gamma, have default lists.\n" +
        "\nExamples:\n  svm tune penguins.csv --target species -o model.json\n" +
        "  svm tune train.svm --scale minmax -C 1,10,100 --gamma 0.1,1 --test test.svm",
    );
  return addEstimatorFlags(addJobFlags(command), { takesLists: true }).action((path: string, flags: TuneFlags) =>
    withGpu(flags, (gpu) => tune(path, flags, estimatorOptions(command), gpu)),
  );
}

async function executorOf({ redis, patienceSeconds }: TuneFlags): Promise<Executor | undefined> {
  if (redis === undefined) {
    if (patienceSeconds === undefined) return undefined;
    throw new SvmError("INVALID_OPTION", "--patience-seconds is for a search with --redis.");
  }
  const url = redisUrl(redis);
  return (await loadCluster()).redisExecutor({ url, patienceSeconds });
}

async function tune(
  path: string,
  flags: TuneFlags,
  given: Readonly<Record<string, unknown>>,
  gpu: Gpu | undefined,
): Promise<void> {
  const { folds, metric, searchRows, holdOut } = flags;
  if (!(holdOut >= 0 && holdOut < 1 && searchRows >= 10))
    throw new SvmError("INVALID_OPTION", "--hold-out must be at least 0 and below 1, and --search-rows at least 10.");
  const executor = await executorOf(flags);
  const { fixed, axes } = gridFromFlags(given, flags.grid);
  const { data, testData, input, options } = await openJob(path, flags, fixed);
  if (data.groups) printMessage("note: rows with the same qid stay together, in folds and held out.");
  if (testData && testData.rows < FEW_ROWS) {
    const message = `With ${testData.rows} rows in the test file, their score is very rough. Get more data.`;
    printWarnings([{ code: "FEW_HELD_OUT", message }]);
  }
  const trained = await untilInterrupted((signal) =>
    withProgressBar((onProgress, clearBar) =>
      namingFile(path, () =>
        trainModel<AnyModel>(input, {
          ...options,
          holdOut: testData ? 0 : holdOut,
          search: { grid: axes, folds, metric, executor, maxRows: searchRows },
          gpu,
          signal,
          onProgress,
          onWarning(warning): void {
            clearBar();
            printWarnings([warning]);
          },
          onSearch(search): void {
            clearBar();
            if (!flags.json) printHeatMap(search);
          },
        }),
      ),
    ),
  );
  const { model, heldOut, positive, threshold, warnings } = trained;
  const { best, results, metric: used, baseline } = trained.search as Tuning;
  const search = {
    json: { best: { options: best.options, score: best.score }, metric: used, baseline, results },
    facts: searchFacts(trained, flags),
    heldOut: heldOut?.scores,
    missesClass: warnings.some(({ code }) => code === "NEVER_PREDICTED"),
  };
  await saveAndReport({ model, data, testData, positive, threshold, search }, flags, gpu);
}

function searchFacts({ search, heldOut }: TrainedModel<AnyModel>, { folds, time }: TuneFlags): Fact[] {
  const { best, results, metric, baseline, rows, isSample } = search as Tuning;
  const sample = isSample ? `a sample of ${rows} rows (see --search-rows)` : `${rows} rows`;
  const score = `${metric} ${rounded(best.score)} ± ${rounded(best.deviation, 2)} over the folds, baseline ${rounded(baseline as number)}`;
  const facts: Fact[] = [
    ["Search", `${results.length} points, ${folds} folds${time === undefined ? "" : " forward in time"}, on ${sample}`],
    ["Best", `${pointText(best.options)}: ${score}`],
  ];
  if (!heldOut) return facts;
  const note = "rows, unseen by the search and by the fit scored below; the final model is fitted on them too";
  return [...facts, ["Held out", `${time === undefined ? "" : "the latest "}${heldOut.scores.rows} ${note}`]];
}
