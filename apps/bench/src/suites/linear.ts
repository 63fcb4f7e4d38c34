import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { type CsvOptions, parseCsv } from "@svm/data";
import references from "../../../../test-support/fixtures/workloads.json" with { type: "json" };
import type { Session } from "../session.js";
import { geometricMean, median } from "../statistics.js";
import { figure, printTable, times } from "../table.js";
import type { Program, Reply, Trial } from "../trial.js";
import { prepare } from "../workloads.js";

/** Ours and then scikit-learn's, if it is installed. They take turns. `check` sees each of our replies. */
async function compare(
  { runner, runs, peers, backends }: Session,
  trial: Omit<Trial, "program">,
  check: (reply: Reply) => void,
): Promise<{ cells: string[]; ratio: number }> {
  const programs: Program[] = [backends[0], ...peers.filter((peer) => peer === "scikit-learn")];
  const replies = programs.map((): Reply[] => []);
  for (let run = 0; run < runs; run++)
    for (const [k, program] of programs.entries()) replies[k].push((await runner.run({ ...trial, program })) as Reply);
  replies[0].forEach(check);
  const [own, other = NaN] = replies.map((list) => median(list.map(({ fit }) => fit)));
  const scores = [0, 1].map((k) => replies[k]?.[0].quality.toFixed(4) ?? "-");
  return { cells: [figure(own), figure(other), times(other / own), ...scores], ratio: other / own };
}

const HEADER = ["", "ours", "scikit-learn", "ratio", "our accuracy", "its accuracy"];

/** The first fit of `LinearSVC` against LIBLINEAR's, both with the hinge loss. */
export async function linearSuite(session: Session): Promise<void> {
  const [rows, ratios]: [string[][], number[]] = [[], []];
  for (const { name, options, primalObjective } of references.linear) {
    const workload = session.workloads.find((other) => other.name === name);
    if (!workload) continue;
    const problem = prepare({ ...workload, estimator: "LinearSVC", options }, session.scratch);
    const { cells, ratio } = await compare(session, { ...problem, task: "first", form: "csr float64" }, (reply) => {
      if (!reply.converged || !(Math.abs(reply.objective / primalObjective - 1) <= 1e-3))
        session.fail(`${name}: the objective is ${reply.objective}, not ${primalObjective}`);
    });
    rows.push([name, ...cells]);
    ratios.push(ratio);
  }
  if (rows.length === 0) return session.fail("the linear suite needs the folder of public data sets");
  printTable("Seconds to fit a linear model", HEADER, [
    ...rows,
    ["geometric mean", "", "", times(geometricMean(ratios))],
  ]);
}

/** From strings to a fitted `LinearSVC`, with the same features on both sides. */
export async function textSuite(session: Session, data: string | undefined): Promise<void> {
  if (data === undefined) return session.fail("the text suite needs the folder of public data sets");
  const read = (file: string, options?: CsvOptions): string[][] =>
    parseCsv(gunzipSync(readFileSync(join(data, file))), options).rows.map((row) => Object.values(row).map(String));
  const sms = read("sms.tsv.gz", { quotes: false, header: false }).map(([label, text]) => [text, label]);
  const sets = {
    sms: { train: sms.filter((_, k) => k % 5 < 4), test: sms.filter((_, k) => k % 5 === 4), least: 0.97 },
    banking: { train: read("banking.train.csv.gz"), test: read("banking.test.csv.gz"), least: 0.88 },
  };
  const rows: string[][] = [];
  for (const [name, { least, ...parts }] of Object.entries(sets)) {
    const folder = mkdtempSync(join(session.scratch, "text-"));
    writeFileSync(join(folder, "texts.json"), JSON.stringify(parts));
    for (const form of ["both", "words"]) {
      const trial = { folder, form, cols: 0, estimator: "LinearSVC", options: {}, task: "text" } as const;
      const { cells } = await compare(session, trial, ({ quality }) => {
        if (!(quality >= least)) session.fail(`${name}: the accuracy is ${quality}, below ${least}`);
      });
      rows.push([`${name}, ${form}`, ...cells]);
    }
  }
  printTable("Seconds from strings to a fitted model", HEADER, rows);
}
