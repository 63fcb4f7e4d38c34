import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { FileForm } from "./file-form.js";
import { FilePicker, useStrayDrops } from "./file-picker.js";
import { ExcerptTable, Notices, reveal } from "./parts.js";
import { Results } from "./results/results.js";
import { SAMPLES, type Sample } from "./samples.js";
import { DEFAULT_FILE_SETTINGS, DEFAULT_MODEL_SETTINGS, type ModelSettings } from "./settings.js";
import { TrainingForm } from "./training-form.js";
import { useSession } from "./use-session.js";
import "../styles/your-data.css";

export function YourData(): VNode {
  const session = useSession();
  const { opened, summary, progress, result, status, failure, isBroken, change, train } = session;
  const [settings, setSettings] = useState(DEFAULT_MODEL_SETTINGS);
  const [newRows, setNewRows] = useState<File>();
  const part = useRef<HTMLElement>(null);
  const isTable = summary
    ? summary.table !== undefined
    : failure !== undefined || (!opened?.sample && opened?.settings !== DEFAULT_FILE_SETTINGS);
  const startWith = (suited: ModelSettings): void => {
    setSettings(suited);
    setNewRows(undefined);
  };
  const open = (file: File): void => {
    startWith(DEFAULT_MODEL_SETTINGS);
    session.open(file);
  };
  const onSample = (sample: Sample): void => {
    const suited = { ...DEFAULT_MODEL_SETTINGS, ...sample.settings };
    startWith(suited);
    session.trySample(sample, suited);
  };
  // Once a file has been read, only its own picker replaces it.
  useStrayDrops(part, summary ? setNewRows : open);
  return (
    <section class={summary ? "file-layout" : "file-layout empty"} aria-label="Your data" ref={part}>
      <div class="column">
        <FilePicker onFile={open}>
          <strong>Drop a CSV, Excel, Parquet, JSON, ARFF or LIBSVM file</strong>
          <span class="note">
            or press here to choose one. It is read in this tab, and nothing leaves your browser.
          </span>
        </FilePicker>
        <section class="card" aria-labelledby="samples-title">
          <h2 id="samples-title">Or try a made-up sample</h2>
          <div class="buttons samples">
            {SAMPLES.map((sample) => (
              <button
                key={sample.name}
                type="button"
                aria-pressed={opened?.sample === sample}
                onClick={() => onSample(sample)}
              >
                {sample.title}
              </button>
            ))}
          </div>
        </section>
        {opened && summary && (
          <TrainingForm
            key={opened.file}
            table={summary.table}
            settings={settings}
            progress={progress}
            onSettings={setSettings}
            fileSettings={opened.settings}
            onColumns={change}
            onTrain={(tunes) => train(settings, tunes)}
            onCancel={() => opened.session.cancel()}
          />
        )}
        <p class="note" role="status">
          {status}
        </p>
        <Notices failure={failure} />
        {isBroken && (
          <button type="button" onClick={session.retry}>
            Read the file again
          </button>
        )}
        {opened && isTable && !isBroken && (
          <FileForm key={opened.file} table={summary?.table} settings={opened.settings} change={change} />
        )}
      </div>
      <div class="column">
        {summary && (
          <section class="card">
            <ExcerptTable
              label="First rows"
              caption={`${opened?.file.name}: ${summary.rows} rows, ${summary.features} ${summary.features === 1 ? "feature" : "features"}`}
              {...summary.preview}
            />
            <Notices warnings={summary.warnings} />
          </section>
        )}
        {newRows && summary && !result && (
          <p key={newRows} class="notice" role="status" ref={reveal}>
            {`${newRows.name} will be predicted once there is a model. To train on it instead, drop it on the first box.`}
          </p>
        )}
        {opened && result && (
          <Results
            session={opened.session}
            result={result}
            sample={opened.sample}
            isOutdated={progress !== undefined}
            newRows={newRows}
            onNewRows={setNewRows}
          />
        )}
      </div>
    </section>
  );
}
