import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { FileForm } from "./file-form.js";
import { dropHandlers, ExcerptTable, FilePicker, Notices } from "./parts.js";
import { Results } from "./results/results.js";
import { SAMPLES, type Sample } from "./samples.js";
import { DEFAULT_FILE_SETTINGS, DEFAULT_MODEL_SETTINGS } from "./settings.js";
import { TrainingForm } from "./training-form.js";
import { useSession } from "./use-session.js";

export function YourData(): VNode {
  const { opened, summary, progress, result, status, failure, open, trySample, change, train } = useSession();
  const [settings, setSettings] = useState(DEFAULT_MODEL_SETTINGS);
  const isTable = summary
    ? summary.table !== undefined
    : failure !== undefined || (!opened?.sample && opened?.settings !== DEFAULT_FILE_SETTINGS);
  const onSample = (sample: Sample): void => {
    const suited = { ...DEFAULT_MODEL_SETTINGS, ...sample.settings };
    setSettings(suited);
    trySample(sample, suited);
  };
  return (
    <section class={summary ? "file-layout" : "file-layout empty"} aria-label="Your data" {...dropHandlers(open)}>
      <div class="column">
        <FilePicker onFile={open}>
          <strong>Drop a CSV, Excel, JSON, ARFF or LIBSVM file</strong>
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
        {summary && (
          <TrainingForm
            table={summary.table}
            settings={settings}
            progress={progress}
            onSettings={setSettings}
            time={opened?.settings.time ?? ""}
            onColumns={change}
            onTrain={(tunes) => train(settings, tunes)}
            onCancel={() => opened?.session.cancel()}
          />
        )}
        <p class="note" role="status">
          {status}
        </p>
        <Notices failure={failure} />
        {opened && isTable && (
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
        {opened && result && (
          <Results
            session={opened.session}
            result={result}
            sample={opened.sample}
            isOutdated={progress !== undefined}
          />
        )}
      </div>
    </section>
  );
}
