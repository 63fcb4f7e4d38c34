import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { LatestWorker } from "./latest-worker.js";
import type { Failure, Job, JobResults, SceneInput } from "./messages.js";

export interface Latest<Input, Result> {
  readonly result?: Result | Failure;
  /** What `result` belongs to. */
  readonly input?: Input;
  readonly isCurrent: boolean;
}

export type LatestResult<Kind extends keyof JobResults> = Latest<SceneInput, JobResults[Kind]>;

/** The newest result from a worker of this component's own, which runs again when `job` is another object. */
export function useLatest<Input, Result>(create: () => Worker, job: Input): Latest<Input, Result> {
  const [latest, setLatest] = useState<Omit<Latest<Input, Result>, "isCurrent">>({});
  const worker = useMemo(
    () => new LatestWorker<Input, Result>(create, (result, input) => setLatest({ result, input })),
    [],
  );
  useLayoutEffect(() => worker.submit(job), [worker, job]);
  useEffect(() => () => worker.stop(), [worker]);
  return { ...latest, isCurrent: latest.input === job };
}

const createFitWorker = (): Worker => new Worker(new URL("./fit.worker.ts", import.meta.url), { type: "module" });

/** Runs one of the fitting worker's jobs, and again when the scene or the points change. */
export function useWorkerResult<Kind extends keyof JobResults>(
  kind: Kind,
  { scene, points }: SceneInput,
): LatestResult<Kind> {
  const job = useMemo((): Job => ({ kind, scene, points }), [kind, scene, points]);
  return useLatest<Job, JobResults[Kind]>(createFitWorker, job);
}
