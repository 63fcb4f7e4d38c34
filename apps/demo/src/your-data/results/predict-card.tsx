import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../controls/button.js";
import { Choice } from "../../controls/choice.js";
import { download } from "../../download.js";
import type { RemoteSession } from "../connect.js";
import { FilePicker } from "../file-picker.js";
import type { TrainingResult } from "../messages.js";
import { Notices, reveal } from "../parts.js";
import { type Sample, sampleFile } from "../samples.js";
import { useAnswer } from "../use-answer.js";
import { PredictedRows } from "./predicted-rows.js";

interface PredictCardProps {
  readonly session: RemoteSession;
  readonly result: TrainingResult;
  readonly threshold: number | undefined;
  readonly sample: Sample | undefined;
  readonly isOutdated: boolean;
  readonly file: File | undefined;
  onFile(file: File): void;
}

export function PredictCard({ session, result, threshold, sample, isOutdated, file, onFile }: PredictCardProps): VNode {
  const [chosen, setChosen] = useState<{ file?: File; id?: string }>({});
  const id = chosen.file === file ? chosen.id : undefined;
  const { value, failure, isPending } = useAnswer(
    () => file && session.predictFile(file, id, threshold).then((found) => ({ ...found, file })),
    [result, file, id, threshold],
  );
  // Until the new file's answer comes, the last one is of other rows.
  const predictions = value?.file === file ? value : undefined;
  const card = useRef<HTMLElement>(null);
  // The file may have been dropped anywhere on the page.
  useLayoutEffect(() => file && reveal(card.current), [file]);
  return (
    <section class="card" aria-labelledby="predict-title" ref={card}>
      <h2 id="predict-title">Predict new rows</h2>
      <FilePicker onFile={onFile}>Drop a second file with the same columns, or press to choose one</FilePicker>
      {sample && (
        <button type="button" onClick={() => onFile(sampleFile(sample, true))}>
          Use new rows of the sample
        </button>
      )}
      {file && isPending && !predictions && <p class="note">Predicting…</p>}
      <Notices
        warnings={predictions?.warnings}
        failure={isPending ? undefined : failure && `${file?.name}: ${failure}`}
      />
      {predictions && (
        <>
          <PredictedRows
            key={file}
            session={session}
            predictions={predictions}
            name={predictions.file.name}
            isPending={isPending}
          >
            {predictions.columns.length > 0 && (
              <Choice
                label="Id to copy"
                choices={Object.fromEntries([
                  ["", "The row's number"],
                  ...predictions.columns.map((name) => [name, name]),
                ])}
                value={id ?? predictions.id}
                onChange={(name) => setChosen({ file, id: name })}
              />
            )}
          </PredictedRows>
          <Button
            isPrimary
            isEnabled={!isPending && !isOutdated}
            onClick={() => download("predictions.csv", predictions.csv)}
          >
            Download predictions
          </Button>
        </>
      )}
    </section>
  );
}
