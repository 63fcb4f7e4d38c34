import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { LatestWorker } from "./latest-worker.js";
import type { Failure, JobResults, SceneInput } from "./messages.js";

export interface LatestResult<Kind extends keyof JobResults> {
  readonly result?: JobResults[Kind] | Failure;
  /** The scene and points that `result` belongs to. */
  readonly input?: SceneInput;
  readonly isCurrent: boolean;
}

/** The newest result from a worker of this component's own, which runs again when the scene or the points change. */
export function useWorkerResult<Kind extends keyof JobResults>(
  kind: Kind,
  { scene, points }: SceneInput,
): LatestResult<Kind> {
  const [latest, setLatest] = useState<Omit<LatestResult<Kind>, "isCurrent">>({});
  const worker = useMemo(() => new LatestWorker<JobResults[Kind]>((result, input) => setLatest({ result, input })), []);
  useLayoutEffect(() => worker.submit({ kind, scene, points }), [worker, kind, scene, points]);
  useEffect(() => () => worker.stop(), [worker]);
  return { ...latest, isCurrent: latest.input?.scene === scene && latest.input.points === points };
}
