import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Choice } from "../../controls/choice.js";
import { download } from "../../download.js";
import type { RemoteSession } from "../connect.js";
import type { TrainingResult } from "../messages.js";
import { dropHandlers, ExcerptTable, FilePicker, Notices } from "../parts.js";
import { type Sample, sampleFile } from "../samples.js";
import { useAnswer } from "../use-answer.js";

interface PredictCardProps {
  readonly session: RemoteSession;
  readonly result: TrainingResult;
  readonly threshold: number | undefined;
  readonly sample: Sample | undefined;
  readonly isOutdated: boolean;
}

export function PredictCard({ session, result, threshold, sample, isOutdated }: PredictCardProps): VNode {
  const [{ file, id }, setChosen] = useState<{ file?: File; id?: string }>({});
  const { value, failure, isPending } = useAnswer(
    () => file && session.predictFile(file, id, threshold),
    [result, file, id, threshold],
  );
  const open = (next: File): void => setChosen({ file: next });
  return (
    <section class="card" aria-labelledby="predict-title" {...dropHandlers(open)}>
      <h2 id="predict-title">Predict new rows</h2>
      <FilePicker onFile={open}>Drop a second file with the same columns, or press to choose one</FilePicker>
      {sample && (
        <button type="button" onClick={() => open(sampleFile(sample, true))}>
          Use new rows of the sample
        </button>
      )}
      {file && isPending && !value && <p class="note">Predicting…</p>}
      {value && (
        <>
          {value.columns.length > 0 && (
            <Choice
              label="Id to copy"
              choices={Object.fromEntries([["", "The row's number"], ...value.columns.map((name) => [name, name])])}
              value={id ?? value.id}
              onChange={(name) => setChosen({ file, id: name })}
            />
          )}
          <ExcerptTable
            label="First predictions"
            caption={
              isPending
                ? "Predicting…"
                : `${file?.name}: ${value.rows} predictions${value.highest ? `. A high score means ${value.highest}` : ""}`
            }
            {...value.preview}
          />
          <button
            type="button"
            class="primary"
            disabled={isPending || isOutdated}
            onClick={() => download("predictions.csv", value.csv)}
          >
            Download predictions
          </button>
        </>
      )}
      <Notices warnings={value?.warnings} failure={failure && `${file?.name}: ${failure}`} />
    </section>
  );
}
