import { readFileSync } from "node:fs";
import { gridSearch, type Model, Pipeline, TextVectorizer } from "@svm/core";
import { parseLibsvm } from "@svm/data";
import { readDensePart, readPart } from "../arrays.js";
import { median, timed } from "../statistics.js";
import type { Reply, Trial } from "../trial.js";
import { estimatorOf, fitAndPredict } from "./measure.js";

function fitText(trial: Trial): Partial<Reply> {
  const { train, test }: Record<string, string[][]> = JSON.parse(readFileSync(`${trial.folder}/texts.json`, "utf8"));
  const [texts, labels] = [0, 1].map((column) => train.map((row) => row[column]));
  const vectorizer = new TextVectorizer({ analyzer: trial.form as "words" | "chars" | "both" });
  const [model, fit] = timed(() => new Pipeline([vectorizer, estimatorOf(trial)]).fit(texts, labels));
  const right = model.predict(test.map(([text]) => text)).filter((label, row) => label === test[row][1]);
  return { fit, quality: right.length / test.length };
}

async function measure(given: Trial): Promise<Partial<Reply>> {
  const { task, repeats = 1 } = given;
  if (task === "read") return { read: timed(() => parseLibsvm(readFileSync(`${given.folder}/train.txt`)))[1] };
  const trial = { ...given, options: { ...given.options, backend: given.program } };
  if (task === "text") return fitText(trial);
  const [train, test] = (["train", "test"] as const).map((part) =>
    (given.form.startsWith("dense") ? readDensePart : readPart)(trial, part),
  );
  console.log("ready");
  if (task === "first") return fitAndPredict(trial, train, test, "fit");
  if (task === "search") {
    const started = performance.now();
    const { best } = await gridSearch(estimatorOf(trial), trial.grid ?? {}, train.X, train.y, { folds: 5 });
    return { fit: (performance.now() - started) / 1000, quality: best.score };
  }
  if (task === "warm") {
    const rows = train.X.toRows();
    const times = Array.from({ length: 2 * repeats }, () => timed(() => estimatorOf(trial).fit(rows, train.y))[1]);
    return { fit: median(times.slice(repeats)) };
  }
  const model = estimatorOf(trial).fit(train.X, train.y);
  if (task === "again") {
    // The first prediction packs the support vectors.
    model.predict(test.X);
    return { predict: timed(() => model.predict(test.X))[1], vectors: (model as Model).supportIndices.length };
  }
  const rows = test.X.toRows().slice(0, repeats);
  return { predict: timed(() => rows.map((row) => model.predict([row])))[1] / rows.length };
}

/** On Linux, `maxRSS` starts from the parent's. */
function peakMb(): number {
  const own = process.platform === "linux" && /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"));
  return (own ? Number(own[1]) : process.resourceUsage().maxRSS) / 1024;
}

let workers = 0;
process.on("worker", () => workers++);
const reply = await measure(JSON.parse(process.argv[2]));
// The event comes a tick after its worker.
setImmediate(() => console.log(JSON.stringify({ ...reply, workers, peakMb: peakMb() })));
