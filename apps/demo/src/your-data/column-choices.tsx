import type { VNode } from "preact";
import { Choice } from "../controls/choice.js";
import { Toggle } from "../controls/toggle.js";
import type { TableSummary } from "./messages.js";
import { type FileSettings, LABELS, SHUFFLED, UNGROUPED } from "./settings.js";

interface ColumnChoicesProps {
  /** Its targets are those on show. */
  readonly table: TableSummary;
  readonly settings: FileSettings;
  readonly needsTarget: boolean;
  change(changes: Partial<FileSettings>): void;
}

/** The columns that are not features: what to predict, and what orders and groups the rows. */
export function ColumnChoices({ table, settings, needsTarget, change }: ColumnChoicesProps): VNode {
  const { columns, targets, labelColumns } = table;
  const [first = "", ...others] = targets;
  const choices = (...special: [string, string][]): Record<string, string> =>
    Object.fromEntries([...special, ...columns.map((name) => [name, name])]);
  const mayJoin = labelColumns.includes(first) ? labelColumns.filter((name) => name !== first) : [];
  const setLabel = (label: string, isOn: boolean): void =>
    change({ targets: [first, ...mayJoin.filter((name) => (name === label ? isOn : others.includes(name)))] });
  return (
    <>
      <Choice
        label={LABELS.target}
        choices={first === "" ? choices(["", needsTarget ? "Choose the column to predict" : "None"]) : choices()}
        value={first}
        onChange={(target) => change({ targets: [target] })}
      />
      {mayJoin.length > 0 && (
        <details>
          <summary>{`Predict more labels with it${others.length > 0 ? ` (${others.length} chosen)` : ""}`}</summary>
          <div class="pair">
            {mayJoin.map((name) => (
              <Toggle
                key={name}
                label={name}
                checked={others.includes(name)}
                onChange={(isOn) => setLabel(name, isOn)}
              />
            ))}
          </div>
        </details>
      )}
      <div class="pair level">
        <Choice
          label={LABELS.time}
          choices={choices(["", "Automatic"], [SHUFFLED, SHUFFLED])}
          value={settings.time}
          onChange={(time) => change({ time })}
        />
        <Choice
          label={LABELS.group}
          choices={choices(["", "Automatic"], [UNGROUPED, UNGROUPED])}
          value={settings.group}
          onChange={(group) => change({ group })}
        />
      </div>
    </>
  );
}
