// Tunes one table as `svm tune --target --test` does.

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { evaluateModel, type Label, trainModel } from "@svm/core";
import { parseCsv } from "@svm/data";
import type { TableReply, TableTrial } from "./table-trial.js";

const { train, test, target }: TableTrial = JSON.parse(process.argv[2]);
const read = (path: string): ReturnType<typeof parseCsv> => parseCsv(gunzipSync(readFileSync(path)));

const { model } = await trainModel(read(train), { target, holdOut: 0, search: {}, options: { threads: 1 } });
const { rows } = read(test);
const { scores } = evaluateModel(
  model,
  rows,
  rows.map((row) => row[target] as Label),
);
const { user, system } = process.cpuUsage();
const reply: TableReply = {
  error: "rmse" in scores ? scores.rmse : 1 - (scores.rocAuc ?? scores.accuracy),
  seconds: (user + system) / 1e6,
  kernel: model.kernel.type,
};
console.log(JSON.stringify(reply));
