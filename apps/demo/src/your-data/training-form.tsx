import type { TrainingProgress } from "@svm/core";
import type { VNode } from "preact";
import { Button } from "../controls/button.js";
import { Choice } from "../controls/choice.js";
import { Slider } from "../controls/slider.js";
import { Toggle } from "../controls/toggle.js";
import { RANGES } from "../scene/scene.js";
import { ColumnChoices } from "./column-choices.js";
import type { FileSummary } from "./messages.js";
import { reveal } from "./parts.js";
import { CHOICES, controlsOf, type FileSettings, LABELS, type ModelSettings } from "./settings.js";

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
  readonly fileSettings: FileSettings;
  onColumns(changes: Partial<FileSettings>): void;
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
  fileSettings,
  onColumns,
  onTrain,
  onCancel,
}: TrainingFormProps): VNode {
  const change = (changes: Partial<ModelSettings>): void => onSettings({ ...settings, ...changes });
  const shown = controlsOf(settings.estimator);
  const needsTarget = settings.estimator !== "OneClassSVM";
  const canStart = progress === undefined && !(needsTarget && table?.targets.length === 0);
  return (
    <section class="card" aria-labelledby="training-title">
      <h2 id="training-title">Train</h2>
      {table && <ColumnChoices table={table} settings={fileSettings} needsTarget={needsTarget} change={onColumns} />}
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
        <Toggle
          label="Choose C automatically"
          checked={settings.C === undefined}
          onChange={(isAutomatic) => change({ C: isAutomatic ? undefined : 1 })}
        />
      )}
      {shown.C && settings.C !== undefined && (
        <Slider
          label={LABELS.C}
          hint="Tune chooses C and γ itself"
          value={settings.C}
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
          label={LABELS.minAccuracy}
          choices={CHOICES.minAccuracy}
          value={settings.minAccuracy}
          onChange={(minAccuracy) => change({ minAccuracy })}
        />
      )}
      <div class="pair">
        <Choice
          label={LABELS.budget}
          choices={CHOICES.budget}
          value={settings.budget}
          onChange={(budget) => change({ budget })}
        />
        {shown.balanced && (
          <Choice
            label={LABELS.metric}
            choices={CHOICES.metric}
            value={settings.metric}
            onChange={(metric) => change({ metric })}
          />
        )}
      </div>
      <div class="buttons fill">
        <Button isPrimary isEnabled={canStart} onClick={() => onTrain(false)}>
          Train
        </Button>
        <Button isEnabled={canStart} onClick={() => onTrain(true)}>
          {LABELS.tune}
        </Button>
        <Button isEnabled={progress !== undefined} onClick={onCancel}>
          Cancel
        </Button>
      </div>
      {progress && <Progress {...progress} />}
    </section>
  );
}
