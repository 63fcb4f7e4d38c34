import { SVC, SvmError } from "@svm/core";
import { type Gpu, openGpu } from "@svm/gpu";
import type { LargeWorkload } from "../large-workloads.js";
import type { Session } from "../session.js";
import { printTable } from "../table.js";

const HEADER = [
  "Workload",
  "Fit, s",
  "Device, s",
  "Host, s",
  "Rounds",
  "Round trips",
  "Sent, MB",
  "Read, MB",
  "Kernel values, 10⁹",
  "Objective",
];

/** One fit of each workload. The device's time is all the time that the host spent waiting for it. */
export async function gpuSuite({ fail }: Session, workloads: readonly LargeWorkload[]): Promise<void> {
  const started = performance.now();
  const gpu = await openGpu().catch((error) => {
    if (!(error instanceof SvmError)) throw error;
    fail(`the gpu suite cannot run. ${error.message}`);
  });
  if (!gpu) return;
  const opened = `opened in ${((performance.now() - started) / 1000).toFixed(2)} s`;
  const note = gpu.isSoftware ? ". It is simulated on the CPU, so only the host's time means anything" : "";
  const rows: string[][] = [];
  for (const workload of workloads) rows.push(await measure(gpu, workload, fail));
  gpu.close();
  printTable(`Fits on ${gpu.name}, ${opened}${note}`, HEADER, rows);
}

async function measure(
  gpu: Gpu,
  { name, options, objective, load }: LargeWorkload,
  fail: Session["fail"],
): Promise<string[]> {
  const [{ X, y }, estimator] = [load(), new SVC(options)];
  const [before, started] = [{ ...gpu.internal.statistics }, performance.now()];
  const { report } = await estimator.fitAsync(X, y, { gpu });
  const seconds = (performance.now() - started) / 1000;
  const used = (figure: keyof typeof before): number => gpu.internal.statistics[figure] - before[figure];
  const [found, expected] = [report.dualObjective, objective ?? estimator.fit(X, y).report.dualObjective].map(Number);
  if (!report.converged) fail(`${name} did not converge`);
  if (report.backend !== "gpu") fail(`${name} was finished on the CPU`);
  if (!(Math.abs(found / expected - 1) <= 1e-4)) fail(`${name}: the objective is ${found}, not ${expected}`);
  return [
    name,
    ...[seconds, used("waitSeconds"), seconds - used("waitSeconds")].map((time) => time.toFixed(2)),
    ...[used("rounds"), used("roundTrips"), used("bytesWritten") / 1e6, used("bytesRead") / 1e6].map((count) =>
      count.toFixed(0),
    ),
    (used("kernelValues") / 1e9).toFixed(2),
    found.toFixed(2),
  ];
}
