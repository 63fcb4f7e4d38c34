// The test error and CPU time of a learned kernel, against untuned CatBoost. Each runs on one thread, in its own process.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Listed, TableReply, TableTrial } from "../runners/table-trial.js";
import type { Session } from "../session.js";
import { geometricMean, median } from "../statistics.js";
import { figure, printTable, times } from "../table.js";

/** The compiled suites are all in one file, beside the runners' folder. */
const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export function tablesIn(folder: string | undefined): TableTrial[] {
  if (folder === undefined || !existsSync(join(folder, "tables.json"))) return [];
  const listed: Listed[] = JSON.parse(readFileSync(join(folder, "tables.json"), "utf8"));
  return listed.map(({ name, target, task }) => {
    const [train, test] = ["train", "test"].map((part) => join(folder, `${name}.${part}.csv.gz`));
    return { name, target, task, train, test };
  });
}

export async function tablesSuite(
  { runs, fail }: Session,
  tables: readonly TableTrial[],
  python: string,
): Promise<void> {
  if (tables.length === 0) return fail("the tables suite needs a folder with a tables.json");
  const hasPeer = spawnSync(python, ["-c", "import catboost, pandas, sklearn"]).status === 0;
  if (!hasPeer) console.log(`Not installed for ${python}, so left out: CatBoost`);
  const measure = (program: string, script: string, trial: TableTrial): TableReply => {
    const replies = Array.from(
      { length: runs },
      (): TableReply =>
        JSON.parse(execFileSync(program, [beside(script), JSON.stringify(trial)], { encoding: "utf8" })),
    );
    return { ...replies[0], seconds: median(replies.map(({ seconds }) => seconds)) };
  };
  const results = tables.map((trial) => ({
    ours: measure(process.execPath, "runners/table.js", trial),
    peer: hasPeer ? measure(python, "../peers/catboost_table.py", trial) : { error: NaN, seconds: NaN },
  }));
  const ratiosOf = (field: "error" | "seconds"): number[] => results.map(({ ours, peer }) => ours[field] / peer[field]);
  const errors = ratiosOf("error");
  const seconds = ratiosOf("seconds");
  const precise = (ratio: number): string => (Number.isFinite(ratio) ? `${ratio.toFixed(3)}×` : "-");
  const rows = results.map(({ ours, peer }, k) => [
    tables[k].name,
    String(ours.kernel),
    figure(ours.error),
    figure(peer.error),
    precise(errors[k]),
    figure(ours.seconds),
    figure(peer.seconds),
    times(seconds[k]),
  ]);
  printTable(
    "Test error and CPU seconds, where a lower ratio is better",
    ["", "Kernel", "Error", "CatBoost's", "Ratio", "CPU, s", "CatBoost's", "Ratio"],
    [...rows, ["geometric mean", "", "", "", precise(geometricMean(errors)), "", "", times(geometricMean(seconds))]],
  );
}
