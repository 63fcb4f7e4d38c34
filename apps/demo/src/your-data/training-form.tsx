import type { TrainingProgress } from "@svm/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Choice } from "../controls/choice.js";
import { Slider } from "../controls/slider.js";
import { Toggle } from "../controls/toggle.js";
import { RANGES } from "../scene/scene.js";
import type { FileSummary, Request } from "./messages.js";
import { CHOICES, controlsOf, DEFAULT_MODEL_SETTINGS, LABELS, type ModelSettings } from "./settings.js";

const STAGES = {
  search: "Cross-validating",
  holdOut: "Fitting without the held-out rows",
  final: "Fitting on all the rows",
};

interface TrainingFormProps {
  readonly table: FileSummary["table"];
  /** Present while training. */
  readonly progress: TrainingProgress | undefined;
  onTarget(target: string): void;
  send(request: Request): void;
}

function Progress({ stage, fraction, done, total }: TrainingProgress): VNode {
  const amount = total === undefined ? `${Math.floor(100 * fraction)}%` : `${done} of ${total} fits`;
  return (
    <label class="column note">
      {`${STAGES[stage]}: ${amount}`}
      <progress value={fraction} />
    </label>
  );
}

export function TrainingForm({ table, progress, onTarget, send }: TrainingFormProps): VNode {
  const [settings, setSettings] = useState(DEFAULT_MODEL_SETTINGS);
  const change = (changes: Partial<ModelSettings>): void => setSettings({ ...settings, ...changes });
  const shown = controlsOf(settings.estimator);
  const cannotStart = progress !== undefined || table?.target === "";
  const start = (tunes: boolean) => (): void => send({ kind: "train", settings, tunes });
  return (
    <section class="card" aria-labelledby="training-title">
      <h2 id="training-title">Train</h2>
      {table && (
        <Choice
          label={LABELS.target}
          choices={Object.fromEntries([
            ...(table.target === "" ? [["", "Choose the column to predict"]] : []),
            ...table.columns.map((name) => [name, name]),
          ])}
          value={table.target}
          onChange={onTarget}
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
          value={settings.C}
          range={RANGES.C}
          onChange={(C) => change({ C })}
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
      <div class="buttons fill">
        <button type="button" class="primary" disabled={cannotStart} onClick={start(false)}>
          Train
        </button>
        <button type="button" disabled={cannotStart} onClick={start(true)}>
          {LABELS.tune}
        </button>
        <button type="button" disabled={!progress} onClick={() => send({ kind: "cancel" })}>
          Cancel
        </button>
      </div>
      {progress && <Progress {...progress} />}
    </section>
  );
}
