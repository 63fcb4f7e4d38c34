import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Button } from "../controls/button.js";
import { Toggle } from "../controls/toggle.js";
import type { LatestResult } from "../fitting/use-worker-result.js";
import { CLASS_NAMES, presetPoints, testSource } from "../scene/scene.js";
import { optionsOf, taskOf } from "../scene/settings.js";
import type { Editor } from "../scene/use-scene.js";
import { ClassIcon } from "./class-icon.js";
import { Legend } from "./legend.js";
import { PointCard } from "./point-card.js";
import { usePlotCanvas } from "./use-canvas.js";
import { useKeyboard } from "./use-keyboard.js";
import { usePointer } from "./use-pointer.js";
import { type Tool, useSelection } from "./use-selection.js";

interface PlotProps {
  readonly editor: Editor;
  readonly fit: LatestResult<"fit">;
  /** The view or lesson on show. */
  readonly place: string;
}

export function Plot({ editor, fit: { result, input, isCurrent }, place }: PlotProps): VNode {
  const { scene, points } = editor;
  const { preset, size, noise, seed } = scene;
  const hasClasses = taskOf(scene) === "classes";
  const [chosenTool, setTool] = useState<Tool>(0);
  const tool = hasClasses || chosenTool === "erase" ? chosenTool : 0;
  const [showsTest, setShowsTest] = useState(false);
  const testPoints = useMemo(
    () => (showsTest ? presetPoints(testSource({ preset, size, noise, seed })) : []),
    [showsTest, preset, size, noise, seed],
  );
  const selection = useSelection(editor, place);
  const { row: focus, grip } = selection;
  const pointer = usePointer(points, selection, tool);
  const { cursor, hideCursor, onKeyDown } = useKeyboard(points, selection, tool, setTool);
  const onBlur = (): void => {
    selection.finish();
    hideCursor();
    // A tapped point keeps its card, to show what a slider does to it.
    if (grip !== "tapped") selection.select(undefined);
  };
  const rowsMatch = input?.points.length === points.length;
  const canvas = usePlotCanvas({
    points,
    testPoints,
    hasClasses,
    result,
    rowsMatch,
    focus,
    isHeld: grip === "held",
    cursor,
  });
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
          <Button isEnabled={editor.canUndo} onClick={editor.undo}>
            Undo
          </Button>
          <Button isEnabled={editor.canRedo} onClick={editor.redo}>
            Redo
          </Button>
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
          data-grip={grip}
          {...pointer}
          onPointerDownCapture={hideCursor}
          onKeyDown={onKeyDown}
          onBlur={onBlur}
        />
        <div aria-live="polite">
          {focus !== undefined && (
            <PointCard
              point={points[focus]}
              grip={grip}
              onClose={() => selection.select(undefined)}
              isSquaredHinge={input !== undefined && optionsOf(input.scene).loss === "squaredHinge"}
              facts={rowsMatch && result?.kind === "fitted" ? result.rows[focus] : undefined}
            />
          )}
        </div>
        <p id="plot-keys">
          Arrows move. Enter adds, picks up or drops a point, and Escape puts it back. Delete erases. N goes to the next
          point. 1, 2 and 3 choose the class.
        </p>
      </div>
      <Legend settings={scene}>
        <Toggle label="Test points" checked={showsTest} onChange={setShowsTest} />
      </Legend>
    </section>
  );
}
