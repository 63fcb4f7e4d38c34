// What the linear estimators share: one design, a machine for each class against the rest, and the reports.

import { offsetWarnings, scaleWarnings } from "@svm/features/internal";
import { Design } from "@svm/linear/internal";
import type { LinearState } from "@svm/model";
import { IMPORTED_REPORT, restCount } from "@svm/model/internal";
import type { Steps } from "@svm/qp/internal";
import { costsOf } from "../formulations/dual.js";
import { type FitRuntime, linearBackendOf } from "../runtime/runtime.js";
import type { FitInput, FitOptions, RunOptions } from "../training/options.js";
import { now, trackProgress } from "../training/progress.js";
import { untrainedWarnings } from "../training/warnings.js";
import { type LinearMachine, linearState } from "./assemble.js";
import { fitMachine, type LinearJob } from "./machine.js";
import { SharedMachines } from "./shared-machines.js";

export function* fitLinearMachines(
  { X, sampleWeights, started }: FitInput,
  task: Omit<LinearJob, "deadline" | "costs">,
  { threads }: RunOptions,
  options: FitOptions,
  { cpu, timeLimit }: FitRuntime,
): Steps<LinearState> {
  const { weights, targets, solver } = task;
  const { loss, intercept, C, epsilon, method } = solver;
  const isUnweighted = weights === sampleWeights && options.sampleWeight === undefined;
  const costs = isUnweighted ? new Float64Array(X.rows).fill(C) : costsOf(weights, C);
  const job = { ...task, costs, deadline: started + 1000 * timeLimit };
  const count = targets instanceof Float64Array ? 1 : restCount(targets.length);
  const { kernels, pool } = cpu(false);
  const workers = SharedMachines.workersFor(X, count, threads);
  // Where workers take whole classes, the threads do not also share each pass.
  const ownThreads = workers > 0 ? 1 : (pool?.threads ?? 1);
  // The perceptron's one loop is in TypeScript, so a copy of the rows would gain it nothing.
  const backend = linearBackendOf(method.name === "perceptron" ? "plain" : kernels.name, ownThreads);
  const design = new Design(X, intercept === "free", weights, backend);
  // An abort is seen here, since the solvers never wait.
  yield;
  const listener = trackProgress(count, solver.tol, options.onProgress);
  const onEpoch = (epoch: number, objective: number, violation: number): void =>
    listener.onRound({ iterations: epoch, violation }, { epoch, objective });
  // A class whose turn comes after the time limit is never predicted.
  const untrained: LinearMachine = {
    weights: new Float64Array(design.width),
    intercept: -1,
    sigmoid: loss === "log" ? { slope: 10, offset: 0 } : null,
    report: { ...IMPORTED_REPORT, stopReason: "timeLimit", solver: "" },
  };
  const machines = new Array<LinearMachine>(count);
  const fitHere = (index: number): LinearMachine =>
    index > 0 && now() >= job.deadline ? untrained : fitMachine(job, design, index, options.onProgress && onEpoch);
  const keep = (index: number, machine: LinearMachine | undefined): void => {
    if (!machine) return;
    machines[index] = machine;
    if (machine !== untrained) listener.onMachine(machine.report);
  };
  design.use(() => {
    const others = workers > 0 ? SharedMachines.start(job, X, design, count, workers) : undefined;
    try {
      for (let index = others?.claim() ?? count, told = 0; index < count; index = others?.claim() ?? count) {
        keep(index, fitHere(index));
        for (; told < index; told++) if (!machines[told]) keep(told, others?.take(told, false));
      }
      for (let index = 0; index < count; index++)
        if (!machines[index]) keep(index, others?.take(index, true) ?? fitHere(index));
    } finally {
      others?.close();
    }
  });
  listener.onEnd();
  return linearState(machines, {
    columns: X.cols,
    trainingRows: X.rows,
    C,
    epsilon,
    rowWeights: isUnweighted || weights.every((weight) => weight === 1) ? null : weights,
    zeroBased: options.zeroBased ?? null,
    solvedColumns: design.columns,
    objective: { loss, intercept, ...(method.name === "l1" && { penalty: "l1" }) },
    warnings: [
      ...scaleWarnings(X),
      ...(intercept === "free" ? [] : offsetWarnings(X)),
      ...untrainedWarnings(machines.filter((machine) => machine === untrained).length, count, "classes"),
    ],
    seconds: (now() - started) / 1000,
  });
}
