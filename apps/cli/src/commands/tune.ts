import { type Executor, gridSearch, type Metric, SvmError, trainTestSplit } from "@svm/core";
import { Command, Option } from "commander";
import { toList } from "../input/data-flags.js";
import { byLines } from "../input/dataset.js";
import { addEstimatorFlags, estimatorOptions, toNumber } from "../input/flags.js";
import { addJobFlags, type JobFlags, openJob } from "../input/job.js";
import { checkHasTarget, checkOutlierLabels, evaluate } from "../output/evaluation.js";
import { saveAndReport } from "../output/outcome.js";
import { withProgressBar } from "../output/progress-bar.js";
import { type Fact, printWarnings, rounded } from "../output/terminal.js";
import { loadCluster, redisUrl } from "../tuning/cluster.js";
import { completeGrid, edgeWarnings, gridFromFlags } from "../tuning/grid.js";
import { pointText, printHeatMap } from "../tuning/heat-map.js";
import { untilInterrupted } from "../tuning/interrupt.js";
import { groupsOf, labelledPart, type Part, partOf } from "../tuning/parts.js";

interface TuneFlags extends JobFlags {
  readonly grid?: readonly string[];
  readonly folds: number;
  readonly metric?: Metric;
  readonly holdOut: number;
  readonly searchRows: number;
  readonly seed?: number;
  readonly redis?: string | true;
  readonly patienceSeconds?: number;
}

const FEW_ROWS = 20;

export function tuneCommand(): Command {
  const command = new Command("tune")
    .description("search for the best options, score them on held-out rows, and save the model")
    .option("--json", "print { best, metric, results, report, test } as JSON")
    .option("--grid <option=values>", "search this option too, as kernel=rbf,linear", toList)
    .option("--folds <n>", "of the cross-validation", toNumber, 5)
    .option("--group <column>", "keep rows that agree in this column together, in folds and held out")
    .option("--metric <name>", "accuracy (default), balancedAccuracy, macroF1, rocAuc; r2 (default), rmse, mse, mae")
    .addOption(
      new Option("--hold-out <share>", "of the rows, kept from the search to score it; 0 is none")
        .argParser(toNumber)
        .default(0.2)
        .conflicts("test"),
    )
    .option("--search-rows <n>", "search on a sample of at most this many rows; inf is all", toNumber, 5000)
    .option("--redis [url]", "search on the machines that run svm worker; with no URL, $SVM_REDIS_URL")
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
    tune(path, flags, estimatorOptions(command)),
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

async function tune(path: string, flags: TuneFlags, given: Readonly<Record<string, unknown>>): Promise<void> {
  const { folds, metric, seed, searchRows, holdOut } = flags;
  if (!(holdOut >= 0 && holdOut < 1 && searchRows >= 10))
    throw new SvmError("INVALID_OPTION", "--hold-out must be at least 0 and below 1, and --search-rows at least 10.");
  const executor = await executorOf(flags);
  const { fixed, axes } = gridFromFlags(given, flags.grid);
  const { data, testData, isInferred, estimator } = await openJob(path, flags, fixed);
  checkHasTarget(data);
  if (estimator().kind === "one-class") checkOutlierLabels(data);
  if (fixed.kernel === "precomputed")
    throw new SvmError("INVALID_OPTION", "tune cannot hold rows out of a precomputed kernel. Use gridSearch.");

  const stratify = estimator().kind !== "regressor";
  const split = (part: Part, testSize: number): [Part, Part] => {
    const { trainIndices, testIndices } = trainTestSplit(part.X, part.y, {
      testSize,
      stratify,
      groups: part.groups,
      seed,
    });
    return [partOf(part, trainIndices), partOf(part, testIndices)];
  };
  const all = labelledPart({ ...data, groups: groupsOf(data, flags.group) });
  const [seen, heldOut] = testData || holdOut === 0 ? [all, testData] : split(all, holdOut);
  const searched = seen.rows > searchRows ? split(seen, searchRows / seen.rows)[1] : seen;
  const grid = completeGrid(
    axes,
    fixed,
    estimator,
    searched,
    data.encoding !== undefined && flags.scaleTarget !== false,
  );

  const search = await untilInterrupted((signal) =>
    withProgressBar((onProgress) =>
      gridSearch(estimator(), grid, searched.X, searched.y, {
        folds,
        metric,
        seed,
        groups: searched.groups,
        executor,
        signal,
        onProgress,
      }),
    ),
  );
  const { best, results } = search;
  printWarnings([...search.warnings, ...edgeWarnings(grid, search)]);
  if (heldOut && heldOut.rows < FEW_ROWS)
    printWarnings([
      {
        code: "FEW_HELD_OUT",
        message: `With ${heldOut.rows} of the rows held out, their score is very rough. Get more data.`,
      },
    ]);
  if (!flags.json) printHeatMap(grid, search);

  const fit = (part: Pick<Part, "X" | "y">): Promise<typeof search.model> =>
    withProgressBar(async (onProgress) =>
      estimator(best.options).fit(part.X, part.y, { onProgress, zeroBased: data.zeroBased }),
    );
  const model = await fit(data);
  const judged = seen === all ? model : searched === seen ? search.model : await fit(seen);
  const sample = searched === seen ? `${seen.rows} rows` : `a sample of ${searched.rows} rows (see --search-rows)`;
  const facts: Fact[] = [
    ["Search", `${results.length} points, ${folds} folds, on ${sample}`],
    [
      "Best",
      `${pointText(best.options)}: ${search.metric} ${rounded(best.score)} ± ${rounded(best.deviation, 2)} over the folds`,
    ],
  ];
  if (seen !== all)
    facts.push([
      "Held out",
      `${all.rows - seen.rows} rows, unseen by the search and by the fit scored below; the final model has them too`,
    ]);
  const json = { best: { options: best.options, score: best.score }, metric: search.metric, results };
  const score = heldOut && (() => byLines(heldOut, () => evaluate(judged, heldOut)));
  saveAndReport(
    {
      model,
      data,
      isInferred,
      score,
      search: { json, facts, warnings: search.warnings, scoreName: testData ? "Test" : "Held-out" },
    },
    flags,
  );
}
