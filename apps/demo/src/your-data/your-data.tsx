import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { FileSummary, Outcome, Reply, Request } from "./messages.js";
import { OrderForm } from "./order-form.js";
import { OutcomeCard } from "./outcome-card.js";

interface State {
  readonly name?: string;
  readonly summary?: FileSummary;
  readonly progress?: number;
  readonly outcome?: Outcome;
  readonly status?: string;
  readonly failure?: string;
}

function after({ name, summary }: State, reply: Reply): State {
  switch (reply.kind) {
    case "read":
      return { name, summary: reply.summary };
    case "progress":
      return { name, summary, progress: reply.fraction };
    case "trained":
      return { name, summary, outcome: reply.outcome, status: "Trained." };
    case "cancelled":
      return { name, summary, status: "Cancelled." };
    case "failed":
      return { name, summary, failure: reply.message };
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
  const [{ name, summary, progress, outcome, status, failure }, setState] = useState<State>({});
  const hear = (reply: Reply): void => setState((state) => after(state, reply));
  const send = (request: Request): void => {
    if (request.kind === "train") hear({ kind: "progress", fraction: 0 });
    worker.current?.postMessage(request);
  };
  const open = (file: File | undefined): void => {
    if (!file) return;
    // Ending the last worker frees its file, and stops whatever it was doing.
    worker.current?.terminate();
    worker.current = new Worker(new URL("./file.worker.ts", import.meta.url), { type: "module" });
    worker.current.onmessage = ({ data }: MessageEvent<Reply>): void => hear(data);
    worker.current.onerror = (): void =>
      hear({ kind: "failed", message: "The worker that reads files failed. Reload the page." });
    setState({ name: file.name, status: "Reading…" });
    send({ kind: "read", file });
  };
  const onDrop = (event: DragEvent): void => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  };
  const onPick = (input: HTMLInputElement): void => {
    open(input.files?.[0]);
    // Else the same file, once mended, could not be chosen again.
    input.value = "";
  };
  return (
    <section
      class={summary ? "desk" : "desk empty"}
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
        {summary && <OrderForm targets={summary.targets} progress={progress} send={send} />}
        <p class="note" role="status">
          {status}
        </p>
        {failure && (
          <p class="notice" role="alert">
            {failure}
          </p>
        )}
      </div>
      <div class="column">
        {summary && <Preview name={name} summary={summary} />}
        {outcome && <OutcomeCard outcome={outcome} />}
      </div>
    </section>
  );
}
