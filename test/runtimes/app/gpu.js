import { SVC } from "@svm/core";
import { openGpu } from "@svm/gpu";

// Without its `info`, a software adapter gets the shaders of a real GPU.
const adapter = await navigator.gpu.requestAdapter();
navigator.gpu.requestAdapter = async () => ({ info: {}, requestDevice: () => adapter.requestDevice() });

const X = Array.from({ length: 1100 }, (_, k) => [Math.sin(k), Math.cos(7 * k)]);
const y = X.map(([a, b]) => a * b > 0);
const gpu = await openGpu();
const [found, expected] = [await new SVC().fitAsync(X, y, { gpu }), new SVC().fit(X, y)];
gpu.close();
const { backend, dualObjective } = found.report;
console.log(JSON.stringify({ backend, ratio: dualObjective / expected.report.dualObjective }));
