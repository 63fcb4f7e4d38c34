import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useWorkerResult } from "./fitting/use-worker-result.js";
import { Guard } from "./guard.js";
import logo from "./logo.svg";
import { DataPanel } from "./panels/data-panel.js";
import { ExportPanel } from "./panels/export-panel.js";
import { HeatMap } from "./panels/heat-map.js";
import { ModelPanel } from "./panels/model-panel.js";
import { ResultPanel } from "./panels/result-panel.js";
import { SolverPanel } from "./panels/solver-panel.js";
import { Plot } from "./plot/plot.js";
import type { View } from "./scene/link.js";
import { useRoute } from "./scene/use-route.js";
import type { Editor } from "./scene/use-scene.js";
import { useModule } from "./use-module.js";

const TABS: [View, string][] = [
  ["playground", "Playground"],
  ["tour", "Tour"],
  ["your-data", "Your data"],
];

function useUndoKeys({ undo, redo }: Editor, isOn: boolean): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (!isOn || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
      event.preventDefault();
      (event.shiftKey ? redo : undo)();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [isOn, undo, redo]);
}

function Waiting({ hasFailed }: { hasFailed?: boolean }): VNode {
  return (
    <p class="card note">
      {hasFailed ? "This part could not be loaded. Check the connection and reload." : "Loading…"}
    </p>
  );
}

function DamagedLink({ invalid }: { invalid: readonly string[] }): VNode {
  const unread = invalid.filter((name) => name !== "check");
  return (
    <p class="notice" role="alert">
      The link is damaged, cut short or edited, so this may not be the scene that was shared.
      {unread.length > 0 && ` Not read: ${unread.join(", ")}.`}
    </p>
  );
}

export function App(): VNode {
  const router = useRoute();
  const { view, lesson, editor, invalid, go } = router;
  const { scene } = editor;
  const place = view === "tour" ? `lesson ${lesson}` : view;
  const fit = useWorkerResult("fit", editor);
  const tour = useModule(view === "tour", () => import("./tour/tour.js"));
  const yourData = useModule(view === "your-data", () => import("./your-data/your-data.js"));
  useUndoKeys(editor, view !== "your-data");
  return (
    <>
      <header>
        <h1>
          <img src={logo} alt="" width="30" height="30" /> SVM playground
        </h1>
        <p>Move a point, and watch the margin change.</p>
        <nav class="segments" aria-label="Sections">
          {TABS.map(([name, text]) => (
            <button key={name} type="button" aria-pressed={view === name} onClick={() => go(name)}>
              {text}
            </button>
          ))}
        </nav>
      </header>
      <main>
        {invalid.length > 0 && <DamagedLink invalid={invalid} />}
        {view !== "your-data" && (
          <div class={`plot-layout ${view}`}>
            <div class="column before">
              {view === "playground" ? (
                <Guard key={view} name="The presets" input={scene}>
                  <DataPanel editor={editor} />
                  <ExportPanel scene={scene} fit={fit} />
                </Guard>
              ) : (
                <Guard key={view} name="The lesson" input={scene}>
                  {tour.module ? (
                    <tour.module.Tour router={router} fit={fit} />
                  ) : (
                    <Waiting hasFailed={tour.hasFailed} />
                  )}
                </Guard>
              )}
            </div>
            <Guard name="The plot" input={scene}>
              <Plot editor={editor} fit={fit} place={place} />
            </Guard>
            <div class="column after">
              <ModelPanel editor={editor} />
              <Guard name="The result" input={fit.result}>
                <ResultPanel fit={fit} />
                {/* The key ends Play when the lesson changes. */}
                <SolverPanel key={place} editor={editor} fit={fit} />
              </Guard>
              <Guard name="The heat map" input={scene}>
                <HeatMap editor={editor} />
              </Guard>
            </div>
          </div>
        )}
        {/* Hidden and not removed, so that a file and its training outlast a look at the playground. */}
        <div hidden={view !== "your-data"}>
          <Guard name="Your data">
            {yourData.module ? <yourData.module.YourData /> : <Waiting hasFailed={yourData.hasFailed} />}
          </Guard>
        </div>
      </main>
    </>
  );
}
