import type { ComponentChildren, VNode } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { messageOf } from "./format.js";

interface GuardProps {
  /** The subject of the message, such as "The plot". */
  readonly name: string;
  /** A part that has failed is tried again when this changes. */
  readonly input?: unknown;
  readonly children: ComponentChildren;
}

/** Shows a message in place of a part that throws. An error that nothing catches would stop the whole page from updating. */
export function Guard({ name, input, children }: GuardProps): VNode {
  const [error, retry] = useErrorBoundary((caught) => console.error(caught));
  useEffect(() => {
    if (error) retry();
  }, [input]);
  if (!error) return <>{children}</>;
  return (
    <div class="card">
      <p class="notice" role="alert">
        {name} could not be shown. {messageOf(error)}
      </p>
      <button type="button" onClick={retry}>
        Try again
      </button>
    </div>
  );
}
