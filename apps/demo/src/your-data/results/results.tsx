import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../controls/button.js";
import { download } from "../../download.js";
import { messageOf } from "../../format.js";
import { Guard } from "../../guard.js";
import type { RemoteSession } from "../connect.js";
import type { TrainingResult } from "../messages.js";
import { Notices } from "../parts.js";
import type { Sample } from "../samples.js";
import { ImportanceCard } from "./importance-card.js";
import { PredictCard } from "./predict-card.js";
import { ScoreCard } from "./score-card.js";
import { SearchCard } from "./search-card.js";
import { TextCard } from "./text-card.js";

interface ResultsProps {
  readonly session: RemoteSession;
  readonly result: TrainingResult;
  readonly sample: Sample | undefined;
  readonly isOutdated: boolean;
  readonly newRows: File | undefined;
  onNewRows(file: File): void;
}

/** The typed text and the second file outlast a new model. The threshold does not. */
export function Results({ session, result, sample, isOutdated, newRows, onNewRows }: ResultsProps): VNode {
  const [changes, setChanges] = useState<{ result?: TrainingResult; place?: number; note?: string; failure?: string }>(
    {},
  );
  const { curve, scores, search } = result;
  // A model of several labels for a row has no importances.
  const hasSets = scores !== undefined && "microF1" in scores;
  const { place = curve?.trained ?? 0, note, failure } = changes.result === result ? changes : {};
  const threshold = curve && place !== curve.trained ? curve.points[place].threshold : undefined;
  const save = (format: "json" | "safetensors"): Promise<void> =>
    session.save(threshold, format).then(
      (model) => download(`model.${format}`, model),
      (error) => setChanges({ result, place, failure: messageOf(error) }),
    );
  const saveOnnx = (): Promise<void> =>
    session.saveOnnx(threshold).then(
      (saved) => {
        download("model.onnx", saved.file);
        setChanges({ result, place, note: saved.note });
      },
      (error) => setChanges({ result, place, failure: messageOf(error) }),
    );
  return (
    <>
      <Guard name="The scores" input={result}>
        <ScoreCard
          result={result}
          isOutdated={isOutdated}
          place={place}
          onPlace={(next) => setChanges({ result, place: next })}
        >
          <div class="buttons fill wrap">
            <Button isPrimary isEnabled={!isOutdated} onClick={() => save("json")}>
              Download model
            </Button>
            <Button isEnabled={!isOutdated} onClick={() => save("safetensors")}>
              Download as bytes
            </Button>
            <Button isEnabled={!isOutdated} onClick={saveOnnx}>
              Download as ONNX
            </Button>
          </div>
          {result.downloadNote && <p class="note">{result.downloadNote}</p>}
          {note && (
            <p class="note" role="status">
              {note}
            </p>
          )}
          <Notices failure={failure} />
        </ScoreCard>
      </Guard>
      <Guard name="What Tune found" input={result}>
        {search && <SearchCard search={search} />}
      </Guard>
      <Guard name="The text's prediction" input={result}>
        {result.textColumns.length > 0 && <TextCard session={session} result={result} threshold={threshold} />}
      </Guard>
      <Guard name="What the model relies on" input={result}>
        {!hasSets && scores && result.columnCount > 1 && (
          <ImportanceCard key={result} session={session} columnCount={result.columnCount} />
        )}
      </Guard>
      <Guard name="The predictions" input={newRows}>
        <PredictCard
          session={session}
          result={result}
          threshold={threshold}
          sample={sample}
          isOutdated={isOutdated}
          file={newRows}
          onFile={onNewRows}
        />
      </Guard>
    </>
  );
}
