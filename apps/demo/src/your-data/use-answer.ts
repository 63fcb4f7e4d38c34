import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../format.js";

export interface Answer<Value> {
  readonly value?: Value;
  readonly failure?: string;
  /** Whether the inputs have changed since, so that the answer is out of date. */
  readonly isPending: boolean;
}

/** Asks again whenever `inputs` change. One question is open at a time, and those that are overtaken meanwhile are skipped. */
export function useAnswer<Value>(
  ask: () => Promise<Value | undefined> | undefined,
  inputs: readonly unknown[],
): Answer<Value> {
  const [answer, setAnswer] = useState<Omit<Answer<Value>, "isPending"> & { inputs?: readonly unknown[] }>({});
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    queue.current = queue.current.then(async () => {
      if (!isWanted) return;
      const found = await ask()?.then(
        (value) => ({ value }),
        (error) => ({ failure: messageOf(error) }),
      );
      setAnswer({ ...found, inputs });
    });
    return () => {
      isWanted = false;
    };
  }, inputs);
  return { ...answer, isPending: inputs.some((input, k) => input !== answer.inputs?.[k]) };
}
