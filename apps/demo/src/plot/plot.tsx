import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Toggle } from "../controls/toggle.js";
import type { LatestResult } from "../fitting/use-worker-result.js";
import { CLASS_NAMES, presetPoints, testSource } from "../scene/scene.js";
import { hasMultipliers, optionsOf, taskOf } from "../scene/settings.js";
import type { Editor } from "../scene/use-scene.js";
import { ClassIcon } from "./class-icon.js";
import { PointCard } from "./point-card.js";
import { usePlotCanvas } from "./use-canvas.js";
import { type Tool, useGestures } from "./use-gestures.js";

export function Plot({
  editor,
  fit: { result, input, isCurrent },
}: {
  editor: Editor;
  fit: LatestResult<"fit">;
}): VNode {
  const { scene, points } = editor;
  const { preset, size, noise, seed } = scene;
  const task = taskOf(scene);
  const hasClasses = task === "classes";
  const hasMargins = task !== "one-class" && scene.estimator !== "Perceptron";
  const hasRings = hasMultipliers(scene);
  const hasBound = hasRings && optionsOf(scene).C !== Infinity && optionsOf(scene).loss !== "squaredHinge";
  const [chosenTool, setTool] = useState<Tool>(0);
  const tool = hasClasses || chosenTool === "erase" ? chosenTool : 0;
  const [showsTest, setShowsTest] = useState(false);
  const testPoints = useMemo(
    () => (showsTest ? presetPoints(testSource({ preset, size, noise, seed })) : []),
    [showsTest, preset, size, noise, seed],
  );
  const { focus, cursor, handlers } = useGestures(editor, tool, setTool);
  const rowsMatch = input?.points.length === points.length;
  const canvas = usePlotCanvas({ points, testPoints, hasClasses, result, rowsMatch, focus, cursor });
  return (
    <section
      class="card plot"
      aria-label="Plot"
      data-fit={isCurrent ? result?.kind : "pending"}
      data-points={points.length}
    >
      <div class="toolbar">
        <fieldset class="segments" aria-label="Tool">
          {(hasClasses ? CLASS_NAMES : ["Points"]).map((name, label) => (
            <button
              key={name}
              type="button"
              aria-pressed={tool === label}
              aria-label={name}
              onClick={() => setTool(label)}
            >
              <ClassIcon label={label} /> <span class="roomy">{name}</span>
            </button>
          ))}
          <button type="button" aria-pressed={tool === "erase"} onClick={() => setTool("erase")}>
            Erase
          </button>
        </fieldset>
        <div class="buttons">
          <button type="button" disabled={!editor.canUndo} onClick={editor.undo}>
            Undo
          </button>
          <button type="button" disabled={!editor.canRedo} onClick={editor.redo}>
            Redo
          </button>
        </div>
      </div>
      <div class="stage">
        {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: this role has screen readers pass the arrow keys on */}
        <canvas
          ref={canvas}
          tabIndex={0}
          role="application"
          aria-label={`Plot of ${points.length} points`}
          aria-describedby="plot-keys"
          class={focus === undefined ? "" : "over-point"}
          {...handlers}
        />
        <div aria-live="polite">
          {focus !== undefined && points[focus] && (
            <PointCard
              point={points[focus]}
              isSquaredHinge={input !== undefined && optionsOf(input.scene).loss === "squaredHinge"}
              facts={rowsMatch && result?.kind === "fitted" ? result.rows[focus] : undefined}
            />
          )}
        </div>
        <p id="plot-keys">
          Arrows move. Enter adds, picks up or drops a point. Delete erases. N goes to the next point. 1, 2 and 3 choose
          the class.
        </p>
      </div>
      <div class="legend">
        <span>
          <i class="key-boundary" />
          {task === "regression" ? "Prediction" : "Boundary"}
        </span>
        {hasMargins && (
          <span>
            <i class="key-margin" />
            {hasClasses ? "Margins ±1" : "Tube ±ε"}
          </span>
        )}
        {hasMargins && (
          <span>
            <i class="key-slack" />
            Slack ξ
          </span>
        )}
        {hasRings && (
          <span>
            <i class="key-free" />
            {hasBound ? "Free SV" : "Support vector"}
          </span>
        )}
        {hasBound && (
          <span>
            <i class="key-bounded" />
            Bounded SV
          </span>
        )}
        <Toggle label="Test points" checked={showsTest} onChange={setShowsTest} />
      </div>
    </section>
  );
}
