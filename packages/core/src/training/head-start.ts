// With the linear kernel, coordinate descent gets near the optimum in a few passes, where SMO would take very many steps.

import { CsrMatrix } from "@svm/linalg";
import { Design, descendCoordinates, lossOf } from "@svm/linear/internal";
import type { MachineSample } from "@svm/model/internal";
import { costsOf } from "../formulations/dual.js";
import type { Formulation } from "../formulations/formulation.js";
import { linearBackendOf } from "../runtime/runtime.js";
import type { TrainingJob } from "./job.js";

const MANY_ROWS = 1000;
/** Badly scaled data would use up any number of passes, and is the active set's to finish. */
const MAX_EPOCHS = 200;

/** Coefficients for SMO to finish from, where that pays. */
export function linearHeadStart(
  job: TrainingJob,
  formulation: Formulation,
  { members, targets, weights }: MachineSample,
  start: Float64Array | undefined,
): Float64Array | undefined {
  const { source, solver, seed } = job;
  if (source.kind !== "built-in" || source.kernel.type !== "linear" || solver !== "auto" || members.length < MANY_ROWS)
    return undefined;
  if (formulation.type !== "c-svc" && formulation.type !== "svr") return undefined;
  const { cols, indptr, indices, values, norms } = source.rows;
  const all = new CsrMatrix(norms.length, cols, indptr, indices, values);
  const { kernels, pool } = job.runtime;
  const backend = linearBackendOf(kernels.name, pool?.threads ?? 1);
  const design = new Design(members.length < all.rows ? all.selectRows(members) : all, true, weights, backend);
  const loss = formulation.type === "svr" ? lossOf("epsilonInsensitive", formulation.epsilon) : lossOf("hinge");
  const problem = { design, targets, costs: costsOf(weights, formulation.C), loss, intercept: "free" as const };
  const limits = {
    tol: Math.max(job.tol / 100, 1e-7),
    maxEpochs: MAX_EPOCHS,
    deadline: job.deadline - performance.timeOrigin,
    seed,
  };
  return design.use(() => descendCoordinates(problem, limits, start).dualCoef);
}
