import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useWorkerResult } from "./fitting/use-worker-result.js";
import logo from "./logo.svg";
import { DataPanel } from "./panels/data-panel.js";
import { ExportPanel } from "./panels/export-panel.js";
import { HeatMap } from "./panels/heat-map.js";
import { ModelPanel } from "./panels/model-panel.js";
import { ResultPanel } from "./panels/result-panel.js";
import { SolverPanel } from "./panels/solver-panel.js";
import { Plot } from "./plot/plot.js";
import { readLink, type View, writeLink } from "./scene/link.js";
import { type Editor, useScene } from "./scene/use-scene.js";
import { useModule } from "./use-module.js";

const TABS: [View, string][] = [
  ["playground", "Playground"],
  ["tour", "Tour"],
  ["your-data", "Your data"],
];
/** Browsers limit how often the address may be rewritten. */
const LINK_DELAY_MS = 250;

function useUndoKeys({ undo, redo }: Editor, isOn: boolean): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (!isOn || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
      event.preventDefault();
      (event.shiftKey ? redo : undo)();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [isOn]);
}

function Waiting({ hasFailed }: { hasFailed?: boolean }): VNode {
  return (
    <p class="card note">
      {hasFailed ? "This part could not be loaded. Check the connection and reload." : "Loading…"}
    </p>
  );
}

export function App(): VNode {
  const [first] = useState(() => readLink(location.hash));
  const [view, setView] = useState(first.view);
  const [lesson, setLesson] = useState(first.lesson);
  const editor = useScene(first.scene);
  const { scene } = editor;
  const fit = useWorkerResult("fit", editor);
  const tour = useModule(view === "tour", () => import("./tour/tour.js"));
  const yourData = useModule(view === "your-data", () => import("./your-data/your-data.js"));
  // A link into the tour brings a scene of its own, which its lesson must not replace.
  const [keepsScene, setKeepsScene] = useState(first.view === "tour" && /preset|points/.test(location.hash));
  useUndoKeys(editor, view !== "your-data");
  useEffect(() => {
    const timer = setTimeout(() => history.replaceState(null, "", writeLink({ view, lesson, scene })), LINK_DELAY_MS);
    return () => clearTimeout(timer);
  }, [view, lesson, scene]);
  useEffect(() => {
    const follow = (): void => {
      const place = readLink(location.hash);
      setKeepsScene(/preset|points/.test(location.hash));
      setView(place.view);
      setLesson(place.lesson);
      editor.change(place.scene);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const go = (toView: View, toLesson: number): void => {
    setKeepsScene(false);
    setView(toView);
    setLesson(toLesson);
  };
  return (
    <>
      <header>
        <h1>
          <img src={logo} alt="" width="30" height="30" /> SVM playground
        </h1>
        <p>Move a point, and watch the margin change.</p>
        <nav class="segments" aria-label="Sections">
          {TABS.map(([name, text]) => (
            <button key={name} type="button" aria-pressed={view === name} onClick={() => go(name, lesson)}>
              {text}
            </button>
          ))}
        </nav>
      </header>
      <main>
        {view !== "your-data" && (
          <div class={`plot-layout ${view}`}>
            <div class="column before">
              {view === "playground" && <DataPanel editor={editor} />}
              {view === "playground" && <ExportPanel scene={scene} fit={fit} />}
              {view === "tour" &&
                (tour.module ? (
                  <tour.module.Tour
                    editor={editor}
                    fit={fit}
                    lesson={lesson}
                    keepsScene={keepsScene}
                    onLesson={(to) => go("tour", to)}
                    onEnd={() => go("playground", 0)}
                  />
                ) : (
                  <Waiting hasFailed={tour.hasFailed} />
                ))}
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
