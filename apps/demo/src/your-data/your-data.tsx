import type { TrainingProgress } from "@svm/core";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { FileForm } from "./file-form.js";
import type { FileSummary, Reply, Request, TrainingResult } from "./messages.js";
import { ResultCard } from "./result-card.js";
import { DEFAULT_FILE_SETTINGS, type FileSettings } from "./settings.js";
import { TrainingForm } from "./training-form.js";

interface State {
  readonly summary?: FileSummary;
  readonly progress?: TrainingProgress;
  readonly result?: TrainingResult;
  readonly status?: string;
  readonly failure?: string;
}

/** A result stays through a later fit that fails or is cancelled. It goes when the file is read again. */
function nextState({ summary, result }: State, reply: Reply): State {
  switch (reply.kind) {
    case "read":
      return { summary: reply.summary };
    case "unreadable":
      return { failure: reply.message };
    case "progress":
      return { summary, result, progress: reply.progress };
    case "trained":
      return { summary, result: reply.result, status: "Trained." };
    case "cancelled":
      return { summary, result, status: "Cancelled." };
    case "failed":
      return { summary, result, failure: reply.message };
  }
}

function Preview({
  name,
  summary: { rows, features, preview, warnings },
}: {
  name?: string;
  summary: FileSummary;
}): VNode {
  return (
    <section class="card">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section class="scroller" aria-label="First rows" tabIndex={0}>
        <table class="preview">
          <caption>{`${name}: ${rows} rows, ${features} features`}</caption>
          <tbody>
            <tr>
              {preview.columns.map((column) => (
                <th key={column} scope="col">
                  {column}
                </th>
              ))}
            </tr>
            {preview.cells.map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, k) => (
                  <td key={preview.columns[k]}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {warnings.map((warning) => (
        <p key={warning} class="notice">
          {warning}
        </p>
      ))}
    </section>
  );
}

export function YourData(): VNode {
  const worker = useRef<Worker | undefined>(undefined);
  const [opened, setOpened] = useState<{ file: File; settings: FileSettings; key: number }>();
  const [{ summary, progress, result, status, failure }, setState] = useState<State>({});
  const receive = (reply: Reply): void => setState((state) => nextState(state, reply));
  const send = (request: Request): void => {
    if (request.kind === "train")
      receive({ kind: "progress", progress: { stage: request.tunes ? "search" : "holdOut", fraction: 0, seconds: 0 } });
    worker.current?.postMessage(request);
  };
  const open = (file: File | undefined): void => {
    if (!file) return;
    // Ending the last worker frees its file, and stops whatever it was doing.
    worker.current?.terminate();
    worker.current = new Worker(new URL("./file.worker.ts", import.meta.url), { type: "module" });
    worker.current.onmessage = ({ data }: MessageEvent<Reply>): void => receive(data);
    worker.current.onerror = (): void =>
      receive({ kind: "failed", message: "The worker that reads files failed. Reload the page." });
    setOpened({ file, settings: DEFAULT_FILE_SETTINGS, key: (opened?.key ?? 0) + 1 });
    setState({ status: "Reading…" });
    send({ kind: "read", file, settings: DEFAULT_FILE_SETTINGS });
  };
  const change = (changes: Partial<FileSettings>): void => {
    if (!opened) return;
    const settings = { ...opened.settings, ...changes };
    const table = summary?.table && { ...summary.table, target: settings.target || summary.table.target };
    setOpened({ ...opened, settings });
    setState({ summary: summary && { ...summary, table }, status: "Reading…" });
    send({ kind: "read", file: opened.file, settings });
  };
  const isTable = summary
    ? summary.table !== undefined
    : failure !== undefined || opened?.settings !== DEFAULT_FILE_SETTINGS;
  const onDrop = (event: DragEvent): void => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  };
  const onPick = (input: HTMLInputElement): void => {
    open(input.files?.[0]);
    // Otherwise the same file could not be chosen again after it is corrected.
    input.value = "";
  };
  return (
    <section
      class={summary ? "file-layout" : "file-layout empty"}
      aria-label="Your data"
      onDragOver={(event) => event.preventDefault()}
      onDrop={onDrop}
    >
      <div class="column">
        <label class="card drop">
          <strong>Drop a CSV or LIBSVM file</strong>
          <span class="note">
            or press here to choose one. It is read in this tab, and nothing leaves your browser.
          </span>
          <input type="file" onChange={(event) => onPick(event.currentTarget)} />
        </label>
        {summary && (
          <TrainingForm
            table={summary.table}
            progress={progress}
            onTarget={(target) => change({ target })}
            send={send}
          />
        )}
        <p class="note" role="status">
          {status}
        </p>
        {failure && (
          <p class="notice" role="alert">
            {failure}
          </p>
        )}
        {opened && isTable && (
          <FileForm key={opened.key} table={summary?.table} settings={opened.settings} change={change} />
        )}
      </div>
      <div class="column">
        {summary && <Preview name={opened?.file.name} summary={summary} />}
        {result && <ResultCard result={result} isOutdated={progress !== undefined} />}
      </div>
    </section>
  );
}
