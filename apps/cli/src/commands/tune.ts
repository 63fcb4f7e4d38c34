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
import { counted } from "@svm/linalg";
import { Command, Option } from "commander";
import { toList } from "../input/data-flags.js";
import { addEstimatorFlags, estimatorOptions, toNumber } from "../input/flags.js";
import { withGpu } from "../input/gpu.js";
import { untilInterrupted } from "../interrupt.js";
import { weightFacts } from "../output/weights.js";
import { type Fact, printMessage, printWarnings, rounded } from "../terminal/print.js";
import { withProgressBar } from "../terminal/progress-bar.js";
import { loadCluster, redisUrl } from "../training/cluster.js";
import { gridFromFlags } from "../training/grid.js";
import { pointText, printHeatMap } from "../training/heat-map.js";
import { addJobFlags, type JobFlags, namingFile, openJob } from "../training/job.js";
import { printKernels } from "../training/kernels.js";
import { saveAndReport } from "../training/report.js";

interface TuneFlags extends JobFlags {
  readonly grid?: readonly string[];
  readonly folds?: number;
  readonly metric?: Metric;
  readonly holdOut: number;
  readonly searchRows?: number;
  readonly redis?: string | true;
  readonly patienceSeconds?: number;
}

const FEW_ROWS = 20;
/** Of what is left of a budget once the files are read. The rest is for saving the model and scoring it. */
const TRAINING_SHARE = 0.85;
const LEAST_SECONDS = 0.01;

export function tuneCommand(): Command {
  const command = new Command("tune")
    .description("search for the best options, score them on held-out rows, and save the model")
    .option("--json", "print { best, metric, baseline, results, report, test } as JSON")
    .option("--grid <option=values>", "search this option too, as kernel=rbf,linear", toList)
    .option(
      "--folds <n>",
      "the number of cross-validation folds (default: 5, or 3 to learn a large table's kernel)",
      toNumber,
    )
    .option(
      "--metric <name>",
      "rocAuc (default for two classes), macroF1 (default for more), accuracy, balancedAccuracy, microF1, averagePrecision, brierScore, logLoss; r2 (default), rmse, mse, mae",
    )
    .addOption(
      new Option("--hold-out <share>", "the share of rows kept out of the search, to score its result; 0 is none")
        .argParser(toNumber)
        .default(0.2)
        .conflicts("test"),
    )
    .option("--budget <seconds>", "end within this time, with the best model so far", toNumber)
    .option(
      "--search-rows <n>",
      "search on a sample of at most this many rows; inf is all (default: 5000, or 10000 to learn a kernel)",
      toNumber,
    )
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
        "With no list and no kernel option, a table's kernel is learned, with a weight for each column.\n" +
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
  if (!(holdOut >= 0 && holdOut < 1 && (searchRows ?? 10) >= 10))
    throw new SvmError("INVALID_OPTION", "--hold-out must be at least 0 and below 1, and --search-rows at least 10.");
  if (!((flags.budget ?? 1) > 0 && flags.budget !== Infinity))
    throw new SvmError("INVALID_OPTION", "--budget must be a number of seconds above 0.");
  const started = performance.now();
  const executor = await executorOf(flags);
  const { fixed, axes } = gridFromFlags(given, flags.grid);
  const { data, testData, input, options } = await openJob(path, flags, fixed);
  if (data.groups && flags.group !== false)
    printMessage("note: rows with the same qid stay together, in folds and held out.");
  if (testData && testData.rows < FEW_ROWS) {
    const message = `With ${testData.rows} rows in the test file, their score is very rough. Get more data.`;
    printWarnings([{ code: "FEW_HELD_OUT", message }]);
  }
  const left = flags.budget && flags.budget - (performance.now() - started) / 1000;
  const budget = left === undefined ? undefined : Math.max(left * TRAINING_SHARE, LEAST_SECONDS);
  const trained = await untilInterrupted((signal) =>
    withProgressBar((onProgress, clearBar) =>
      namingFile(path, () =>
        trainModel<AnyModel>(input, {
          ...options,
          holdOut: testData ? 0 : holdOut,
          search: { grid: axes, folds, metric, executor, maxRows: searchRows, budget },
          gpu,
          signal,
          onProgress,
          onWarning(warning): void {
            clearBar();
            printWarnings([warning]);
          },
          onSearch(search): void {
            clearBar();
            if (!flags.json) (search.encoding ? printKernels : printHeatMap)(search);
          },
        }),
      ),
    ),
  );
  const { model, heldOut, positive, threshold, warnings, notes } = trained;
  const { best, results, metric: used, baseline, encoding, linear } = trained.search as Tuning;
  const search = {
    json: {
      best: { options: best.options, score: best.score },
      metric: used,
      baseline,
      results,
      encoding,
      linear: linear && { options: linear.options, score: linear.score },
    },
    facts: searchFacts(trained, flags),
    heldOut: heldOut?.scores,
    missesClass: warnings.some(({ code }) => code === "NEVER_PREDICTED"),
  };
  await saveAndReport({ model, data, testData, positive, threshold, notes, search }, flags, gpu);
}

function searchFacts(
  { model, heldOutModel, search, heldOut, notes }: TrainedModel<AnyModel>,
  { time }: TuneFlags,
): Fact[] {
  const { best, results, metric, baseline, rows, isSample, linear, dropped = [] } = search as Tuning;
  const isInTime = Boolean(time) || notes.some(({ code }) => code === "TIME_ORDER");
  const sample = isSample ? `a sample of ${rows} rows (see --search-rows)` : `${rows} rows`;
  const spread = best.scores.length > 1 ? ` ± ${rounded(best.deviation, 2)} over the folds` : "";
  const score = `${metric} ${rounded(best.score)}${spread}${baseline === null ? "" : `, baseline ${rounded(baseline)}`}`;
  const facts: Fact[] = [
    [
      "Search",
      `${counted(results.length + dropped.length, "point")}, ${counted(best.scores.length, "fold")}${isInTime ? " forward in time" : ""}, on ${sample}`,
    ],
    ["Best", `${pointText(best.options)}: ${score}`],
    ...(linear ? [["Linear model", `${metric} ${rounded(linear.score)} on the same folds`] as const] : []),
    ...weightFacts(model),
  ];
  if (!heldOut) return facts;
  const refit = model === heldOutModel ? "" : "; the final model is fitted on them too";
  const note = `rows, unseen by the search and by the fit scored below${refit}`;
  return [...facts, ["Held out", `${isInTime ? "the latest " : ""}${heldOut.scores.rows} ${note}`]];
}
