import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { LatestWorker } from "./latest-worker.js";
import type { Answers, Question, Refused } from "./messages.js";

export interface Latest<Kind extends keyof Answers> {
  readonly answer?: Answers[Kind] | Refused;
  /** What `answer` is the answer to. */
  readonly asked?: Question;
  readonly isCurrent: boolean;
}

/** The newest answer from a worker of this component's own, which is asked again when the question changes. */
export function useAnswer<Kind extends keyof Answers>(kind: Kind, { scene, points }: Question): Latest<Kind> {
  const [latest, setLatest] = useState<Omit<Latest<Kind>, "isCurrent">>({});
  const worker = useMemo(() => new LatestWorker<Answers[Kind]>((answer, asked) => setLatest({ answer, asked })), []);
  useLayoutEffect(() => worker.ask({ kind, scene, points }), [worker, kind, scene, points]);
  useEffect(() => () => worker.stop(), [worker]);
  return { ...latest, isCurrent: latest.asked?.scene === scene && latest.asked.points === points };
}
