import type { VNode } from "preact";
import { Choice } from "../controls/choice.js";
import { TextField } from "../controls/text-field.js";
import type { FileSummary } from "./messages.js";
import { CHOICES, type FileSettings, LABELS } from "./settings.js";

interface FileFormProps {
  /** Absent while the file cannot be read. */
  readonly table: FileSummary["table"];
  readonly settings: FileSettings;
  change(changes: Partial<FileSettings>): void;
}

/** These can rename the columns, so a change to one of them clears the choices that name a column. */
const LAYOUT = ["sheet", "separator", "header", "quotes", "skipLines", "encoding"];
const PLACEHOLDERS = {
  missing: "unknown, -999",
  notMissing: "NA",
  sheet: "Automatic",
  skipLines: "Automatic",
  encoding: "Automatic",
};
const TYPED = [...LAYOUT, "decimal", "dateOrder"];
/** The controls that a format has no use for. */
const UNUSED: Readonly<Record<string, string[]>> = { csv: ["sheet"], xlsx: ["separator", "quotes", "encoding"] };

export function FileForm({ table, settings, change }: FileFormProps): VNode {
  const set = (name: keyof FileSettings, value: string): void =>
    change({ [name]: value, ...(LAYOUT.includes(name) && { targets: [], time: "", group: "", types: new Map() }) });
  // A column whose type made the file unreadable must stay on show, so that it can be set back.
  const columns = table?.columns ?? [...settings.types.keys()];
  const applies = (name: string): boolean => !table || !(UNUSED[table.format] ?? TYPED).includes(name);
  return (
    <>
      {columns.length > 0 && (
        <details class="card">
          <summary>{LABELS.types}</summary>
          <div class="pair">
            {columns.map((name) => (
              <Choice
                key={name}
                label={name}
                choices={CHOICES.types}
                value={settings.types.get(name) ?? ""}
                onChange={(type) => change({ types: new Map(settings.types).set(name, type) })}
              />
            ))}
          </div>
        </details>
      )}
      <details class="card">
        <summary>How the file is read</summary>
        <div class="pair">
          {(["separator", "decimal", "dateOrder", "header", "quotes"] as const).filter(applies).map((name) => (
            <Choice<string>
              key={name}
              label={LABELS[name]}
              choices={CHOICES[name]}
              value={settings[name]}
              onChange={(value) => set(name, value)}
            />
          ))}
          {(["missing", "notMissing", "sheet", "skipLines", "encoding"] as const).filter(applies).map((name) => (
            <TextField
              key={name}
              label={LABELS[name]}
              placeholder={PLACEHOLDERS[name]}
              value={settings[name]}
              onChange={(value) => set(name, value)}
            />
          ))}
        </div>
      </details>
    </>
  );
}
