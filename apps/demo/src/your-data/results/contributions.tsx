import type { VNode } from "preact";
import type { Explanation } from "../messages.js";
import { Bars } from "../parts.js";

/** `of` is what the parts are, such as "each word". */
export function Contributions({ of, explanation }: { of: string; explanation: Explanation }): VNode {
  const { subject, parts, others } = explanation;
  if (parts.length === 0)
    return <p class="note">Nothing here moves {subject}, so this is what the model answers when it knows nothing.</p>;
  return (
    <figure class="column">
      <Bars entries={parts} />
      <figcaption class="note">
        What {of} adds to {subject}. A negative part lowers it.
        {others > 0 && ` These are the largest ${parts.length} of ${parts.length + others}.`}
      </figcaption>
    </figure>
  );
}
