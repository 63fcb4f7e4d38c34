import type { TrainingProgress } from "@svm/core";
import type { VNode } from "preact";
import { Choice } from "../controls/choice.js";
import { Slider } from "../controls/slider.js";
import { Toggle } from "../controls/toggle.js";
import { RANGES } from "../scene/scene.js";
import type { FileSummary } from "./messages.js";
import { reveal } from "./parts.js";
import { CHOICES, controlsOf, type FileSettings, LABELS, type ModelSettings, SHUFFLED } from "./settings.js";

const STAGES = {
  search: "Cross-validating",
  holdOut: "Fitting without the held-out rows",
  final: "Fitting on all the rows",
  calibration: "Calibrating",
};

interface TrainingFormProps {
  readonly table: FileSummary["table"];
  /** Present while training. */
  readonly progress: TrainingProgress | undefined;
  readonly settings: ModelSettings;
  onSettings(settings: ModelSettings): void;
  readonly time: string;
  onColumns(changes: Partial<Pick<FileSettings, "target" | "time">>): void;
  onTrain(tunes: boolean): void;
  onCancel(): void;
}

function Progress({ stage, fraction, done, total }: TrainingProgress): VNode {
  const amount = total === undefined ? `${Math.floor(100 * fraction)}%` : `${done} of ${total} fits`;
  return (
    <label class="column note" ref={reveal}>
      {`${STAGES[stage]}: ${amount}`}
      <progress value={fraction} />
    </label>
  );
}

export function TrainingForm({
  table,
  progress,
  settings,
  onSettings,
  time,
  onColumns,
  onTrain,
  onCancel,
}: TrainingFormProps): VNode {
  const change = (changes: Partial<ModelSettings>): void => onSettings({ ...settings, ...changes });
  const shown = controlsOf(settings.estimator);
  const needsTarget = settings.estimator !== "OneClassSVM";
  const cannotStart = progress !== undefined || (needsTarget && table?.target === "");
  return (
    <section class="card" aria-labelledby="training-title">
      <h2 id="training-title">Train</h2>
      {table && (
        <Choice
          label={LABELS.target}
          choices={Object.fromEntries([
            ...(table.target === "" ? [["", needsTarget ? "Choose the column to predict" : "None"]] : []),
            // A file may declare several columns as its labels.
            ...[...table.columns, table.target].filter(Boolean).map((name) => [name, name]),
          ])}
          value={table.target}
          onChange={(target) => onColumns({ target })}
        />
      )}
      {table && (
        <Choice
          label={LABELS.time}
          choices={Object.fromEntries([
            ["", "Automatic"],
            [SHUFFLED, SHUFFLED],
            ...table.columns.map((name) => [name, name]),
          ])}
          value={time}
          onChange={(name) => onColumns({ time: name })}
        />
      )}
      <div class="pair">
        <Choice
          label={LABELS.estimator}
          choices={CHOICES.estimator}
          value={settings.estimator}
          onChange={(estimator) => change({ estimator })}
        />
        {shown.kernel && (
          <Choice
            label={LABELS.kernel}
            choices={CHOICES.kernel}
            value={settings.kernel}
            onChange={(kernel) => change({ kernel })}
          />
        )}
      </div>
      {shown.C && (
        <Slider
          label={LABELS.C}
          hint="Tune chooses C and γ itself"
          value={settings.C ?? 1}
          caption={settings.C === undefined ? "auto" : undefined}
          range={RANGES.C}
          onChange={(C) => change({ C })}
        />
      )}
      {shown.nu && (
        <Slider
          label={LABELS.nu}
          hint={needsTarget ? "at most this share of errors" : "about this share are outliers"}
          value={settings.nu}
          range={RANGES.nu}
          step={0.01}
          onChange={(nu) => change({ nu })}
        />
      )}
      <Toggle
        label={LABELS.scale}
        checked={settings.scale ?? table !== undefined}
        onChange={(scale) => change({ scale })}
      />
      {shown.balanced && (
        <Toggle label={LABELS.balanced} checked={settings.balanced} onChange={(balanced) => change({ balanced })} />
      )}
      {shown.balanced && (
        <Choice
          label={LABELS.metric}
          choices={CHOICES.metric}
          value={settings.metric}
          onChange={(metric) => change({ metric })}
        />
      )}
      <div class="buttons fill">
        <button type="button" class="primary" disabled={cannotStart} onClick={() => onTrain(false)}>
          Train
        </button>
        <button type="button" disabled={cannotStart} onClick={() => onTrain(true)}>
          {LABELS.tune}
        </button>
        <button type="button" disabled={!progress} onClick={onCancel}>
          Cancel
        </button>
      </div>
      {progress && <Progress {...progress} />}
    </section>
  );
}
