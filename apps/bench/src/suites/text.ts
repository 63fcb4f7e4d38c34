import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { type CsvOptions, parseCsv } from "@svm/data";
import { repliesOf, type Session } from "../session.js";
import { median } from "../statistics.js";
import { figure, printTable, times } from "../table.js";
import type { Program } from "../trial.js";

/** From strings to a fitted `LinearSVC`, with the same features and loss on both sides. */
export async function textSuite(session: Session, data: string | undefined): Promise<void> {
  if (data === undefined) return session.fail("the text suite needs the folder of public data sets");
  const read = (file: string, options?: CsvOptions): string[][] =>
    parseCsv(gunzipSync(readFileSync(join(data, file))), options).rows.map((row) => Object.values(row).map(String));
  const sms = read("sms.tsv.gz", { quotes: false, header: false }).map(([label, text]) => [text, label]);
  const sets = {
    sms: { train: sms.filter((_, k) => k % 5 < 4), test: sms.filter((_, k) => k % 5 === 4), least: 0.97 },
    banking: { train: read("banking.train.csv.gz"), test: read("banking.test.csv.gz"), least: 0.89 },
  };
  const programs: Program[] = [session.backends[0], ...session.peers.filter((peer) => peer === "scikit-learn")];
  const rows: string[][] = [];
  for (const [name, { least, ...parts }] of Object.entries(sets)) {
    const folder = mkdtempSync(join(session.scratch, "text-"));
    writeFileSync(join(folder, "texts.json"), JSON.stringify(parts));
    for (const form of ["words", "chars", "both"]) {
      const options = { loss: "squaredHinge" };
      const trial = { folder, form, cols: 0, estimator: "LinearSVC", options, task: "text" } as const;
      const replies = await repliesOf(
        session,
        programs.map((program) => ({ ...trial, program })),
      );
      const [own, other = NaN] = replies.map((list) => median(list.map(({ fit }) => fit)));
      const scores = replies.map(([{ quality }]) => quality);
      if (!(scores[0] >= least)) session.fail(`${name}: the accuracy is ${scores[0]}, below ${least}`);
      rows.push([
        `${name}, ${form}`,
        figure(own),
        figure(other),
        times(other / own),
        ...scores.map((score) => score.toFixed(4)),
      ]);
    }
  }
  printTable(
    "Seconds from strings to a fitted model",
    ["", "ours", "scikit-learn", "ratio", "our accuracy", "its accuracy"],
    rows,
  );
}
