// What every runtime must do. The test compares the results with Node's.
import * as svm from "@svm/core";
import { loadModel } from "@svm/core/predict";
import { parseCsv, parseCsvStream, parseLibsvm } from "@svm/data";
import { fromOnnx, toOnnx } from "@svm/onnx";

const { LinearSVC, Pipeline, SVC } = svm;
const X = Array.from({ length: 1500 }, (_, k) => Array.from({ length: 6 }, (_, j) => Math.sin(k * (j + 1))));
const y = X.map(([a, b]) => a + b > 0.3);
const probes = X.slice(0, 40).filter(([a, b]) => Math.abs(a + b - 0.3) > 0.2);
const csv = `size,colour\n${X.slice(0, 60)
  .map(([a, b]) => `${a},${b > 0 ? "red" : "écru"}\n`)
  .join("")}`;
const latin1 = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));

export async function check() {
  const { rows } = parseCsv(latin1(csv));
  const chunks = typeof Response === "undefined" ? [csv] : new Response(csv).body;
  const streamed = [];
  for await (const batch of parseCsvStream(chunks)) streamed.push(...batch.rows);
  const labels = rows.map(({ size }) => (size > 0 ? "high" : "low"));
  const table = new Pipeline([new svm.TableEncoder(), new SVC({ probability: true })]).fit(rows, labels);
  const text = new Pipeline([new svm.TextVectorizer({ hashing: 64 }), new LinearSVC()]);
  const svc = new SVC({ C: 10, threads: 2 });
  const [model, later] = [svc.fit(X, y), await svc.fitAsync(X, y)];
  const search = await svm.gridSearch(svc, { gamma: [1e-6, 0.3] }, X.slice(0, 200), y.slice(0, 200));
  const copies = [loadModel(JSON.stringify(table)), fromOnnx(toOnnx(table)), loadModel(svm.toBytes(table))];
  return {
    backend: model.report.backend,
    warnings: [model, later].flatMap(({ report }) => report.warnings.map(({ code }) => code)),
    results: {
      rows: [rows, streamed, parseCsv(csv).rows].map((each) => each.map(({ colour }) => colour)),
      libsvm: Array.from(parseLibsvm("1 1:2\n-1 2:3\n").y),
      table: copies.map((copy) => copy.predict(rows.filter(({ size }) => Math.abs(size) > 0.3))),
      text: text.fit(["très bon", "très mal"], [1, 0]).predict(["bon", "mal"]),
      kernel: [model, later, search.model].map((each) => each.predict(probes)),
    },
  };
}
