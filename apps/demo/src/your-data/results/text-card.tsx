import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";
import { Choice } from "../../controls/choice.js";
import type { RemoteSession } from "../connect.js";
import type { TrainingResult } from "../messages.js";
import { Notices } from "../parts.js";
import { useAnswer } from "../use-answer.js";
import { Contributions } from "./contributions.js";

interface TextCardProps {
  readonly session: RemoteSession;
  readonly result: TrainingResult;
  readonly threshold: number | undefined;
}

export function TextCard({ session, result, threshold }: TextCardProps): VNode {
  const id = useId();
  const { textColumns, columnCount } = result;
  const [chosen, setColumn] = useState("");
  const column = textColumns.includes(chosen) ? chosen : textColumns[0];
  const [text, setText] = useState("");
  const { value, failure, isPending } = useAnswer(
    () => (text.trim() === "" ? undefined : session.explainText(column, text, threshold)),
    [result, column, text, threshold],
  );
  return (
    <section class="card" aria-labelledby="text-title">
      <h2 id="text-title">Try a text</h2>
      {textColumns.length > 1 && (
        <Choice
          label="Text column"
          choices={Object.fromEntries(textColumns.map((name) => [name, name]))}
          value={column}
          onChange={setColumn}
        />
      )}
      <div class="choice">
        <label
          for={id}
        >{`Type a value of “${column}”${columnCount > 1 ? ". The other columns count as missing" : ""}`}</label>
        <textarea id={id} rows={2} value={text} onInput={(event) => setText(event.currentTarget.value)} />
      </div>
      <dl class="scores" aria-live="polite" aria-busy={isPending}>
        <div>
          <dt>Prediction</dt>
          <dd data-figure="text">{value?.prediction ?? "–"}</dd>
        </div>
      </dl>
      {value && value.flags.length === 0 && <Contributions of="each word" explanation={value} />}
      <Notices warnings={value?.flags} failure={failure} />
    </section>
  );
}
