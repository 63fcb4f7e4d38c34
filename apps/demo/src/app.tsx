import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useWorkerResult } from "./fitting/use-worker-result.js";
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

export function App(): VNode {
  const router = useRoute();
  const { view, editor, invalid, go } = router;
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
        {invalid.length > 0 && (
          <p class="notice" role="alert">
            The link is damaged or cut short, so this may not be the scene that was shared. Not read:{" "}
            {invalid.join(", ")}.
          </p>
        )}
        {view !== "your-data" && (
          <div class={`plot-layout ${view}`}>
            <div class="column before">
              {view === "playground" && <DataPanel editor={editor} />}
              {view === "playground" && <ExportPanel scene={editor.scene} fit={fit} />}
              {view === "tour" &&
                (tour.module ? <tour.module.Tour router={router} fit={fit} /> : <Waiting hasFailed={tour.hasFailed} />)}
            </div>
            <Plot editor={editor} fit={fit} />
            <div class="column after">
              <ModelPanel editor={editor} />
              <ResultPanel fit={fit} />
              <SolverPanel editor={editor} fit={fit} />
              <HeatMap editor={editor} />
            </div>
          </div>
        )}
        {/* Hidden and not removed, so that a file and its training outlast a look at the playground. */}
        <div hidden={view !== "your-data"}>
          {yourData.module ? <yourData.module.YourData /> : <Waiting hasFailed={yourData.hasFailed} />}
        </div>
      </main>
    </>
  );
}
