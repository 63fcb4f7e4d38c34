import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import type { Session } from "../session.js";
import { median, timed } from "../statistics.js";
import { figure, printTable, times } from "../table.js";

/** A start is short, so each run is this many. */
const STARTS = 7;

/** The command's start-up, against Node's own. */
export async function startSuite({ runs, fail }: Session): Promise<void> {
  const svm = createRequire(import.meta.url).resolve("@svm/cli/dist/svm.js");
  const commands = {
    "node -e 0": ["-e", "0"],
    "svm --version": [svm, "--version"],
    "svm train --help": [svm, "train", "--help"],
  };
  const seconds = Object.values(commands).map((): number[] => []);
  // Reading extra certificates would take Node longer than all the rest.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  for (let run = 0; run < STARTS * runs; run++) {
    for (const [k, [name, args]] of Object.entries(commands).entries()) {
      const [{ status }, taken] = timed(() => spawnSync(process.execPath, args, { env }));
      if (status !== 0) return fail(`${name} ended with the status ${status}`);
      seconds[k].push(taken);
    }
  }
  const medians = seconds.map(median);
  printTable(
    "Milliseconds to start",
    ["", "time", "over Node's"],
    Object.keys(commands).map((name, k) => [name, figure(1000 * medians[k]), times(medians[k] / medians[0])]),
  );
}
