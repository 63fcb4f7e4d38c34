import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";
import { Choice } from "../../controls/choice.js";
import { figure } from "../../format.js";
import type { RemoteSession } from "../connect.js";
import type { TrainingResult } from "../messages.js";
import { Bars, Notices } from "../parts.js";
import { useAnswer } from "../use-answer.js";

interface TextCardProps {
  readonly session: RemoteSession;
  readonly result: TrainingResult;
  readonly threshold: number | undefined;
}

export function TextCard({ session, result, threshold }: TextCardProps): VNode {
  const id = useId();
  const { textColumns, columnCount, residuals } = result;
  const [chosen, setColumn] = useState("");
  const column = textColumns.includes(chosen) ? chosen : textColumns[0];
  const [text, setText] = useState("");
  const { value, failure, isPending } = useAnswer(
    () => (text.trim() === "" ? undefined : session.explainText(column, text, threshold)),
    [result, column, text, threshold],
  );
  const label = value && (residuals ? figure(Number(value.prediction)) : String(value.prediction));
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
          <dd data-figure="text">{label ?? "–"}</dd>
        </div>
      </dl>
      {value && value.words.length > 0 && (
        <Bars entries={value.words.map(({ word, effect }) => ({ name: word, value: effect }))} />
      )}
      {value && (
        <p class="note">
          {value.words.length === 0
            ? "None of these words changes the score, so this is what the model answers when it knows nothing."
            : `How much the ${residuals ? "prediction" : `score for “${label}”`} falls without each word. A negative word speaks against it.`}
        </p>
      )}
      <Notices failure={failure} />
    </section>
  );
}
