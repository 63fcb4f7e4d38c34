import { readFileSync } from "node:fs";
import { parseLibsvm } from "@svm/data";
import { readPart } from "../arrays.js";
import { median, timed } from "../statistics.js";
import type { Reply, Trial } from "../trial.js";
import { estimatorOf, fitAndPredict } from "./measure.js";

async function measure(trial: Trial): Promise<Partial<Reply>> {
  const { task, repeats = 1 } = trial;
  if (task === "read") return { read: timed(() => parseLibsvm(readFileSync(`${trial.folder}/train.txt`)))[1] };
  const [train, test] = [readPart(trial, "train"), readPart(trial, "test")];
  console.log("ready");
  if (task === "first") return fitAndPredict(trial, train, test, "fit");
  if (task === "warm") {
    const rows = train.X.toRows();
    const times = Array.from({ length: 2 * repeats }, () => timed(() => estimatorOf(trial).fit(rows, train.y))[1]);
    return { fit: median(times.slice(repeats)) };
  }
  const model = estimatorOf(trial).fit(train.X, train.y);
  const rows = test.X.toRows().slice(0, repeats);
  return { predict: timed(() => rows.map((row) => model.predict([row])))[1] / rows.length };
}

let workers = 0;
process.on("worker", () => workers++);
const reply = await measure(JSON.parse(process.argv[2]));
// The event comes a tick after its worker.
setImmediate(() => console.log(JSON.stringify({ ...reply, workers, peakMb: process.resourceUsage().maxRSS / 1024 })));
