import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../controls/button.js";
import { Slider } from "../controls/slider.js";
import type { Fitted, Timeline } from "../fitting/messages.js";
import type { LatestResult } from "../fitting/use-worker-result.js";
import { figure } from "../format.js";
import { isRescaled } from "../scene/settings.js";
import type { Editor } from "../scene/use-scene.js";
import { ObjectiveChart } from "./objective-chart.js";

const FRAME_MS = 140;

function describeStep({ moved, rows, report, trainScore }: Fitted, { unit, optimum }: Timeline): string {
  if (unit === "epochs") {
    if (report.primalObjective === null)
      return `After this pass it gets ${Math.round(rows.length * (1 - trainScore))} points wrong.`;
    const aim = optimum === undefined ? "" : ` The QP reaches ${figure(optimum)}, with the grey boundary.`;
    return `This pass ends with objective ${figure(report.primalObjective)}.${aim}`;
  }
  if (!moved) return "The solver has taken its first step.";
  if (rows[0].machines)
    return `Each machine that had not finished took a step, and α changed at ${moved.length} points.`;
  if (!report.solver.endsWith("active-set")) {
    const changes = moved.map(({ row, before }) => `${figure(before.alpha)} → ${figure(rows[row].alpha)}`);
    if (moved.length === 2) return `SMO moved the ringed pair: α ${changes.join(" and α ")}.`;
    if (moved.length === 0) return "This step changed no α by more than 10⁻⁹.";
    return `This step changed α at ${moved.length === 1 ? "the ringed point" : `the ${moved.length} ringed points`}.`;
  }
  const isFree = (row: number): boolean => rows[row].state === "free";
  const freed = moved.filter(({ row, before }) => isFree(row) && before.state !== "free").length;
  const fixed = moved.filter(({ row, before }) => !isFree(row) && before.state === "free").length;
  if (freed + fixed === 0)
    return moved.length > 0
      ? "The ringed multipliers moved, and the same ones stay free."
      : "No multiplier moved: this step only changed which of them may.";
  return `The active set freed ${freed} and fixed ${fixed} at a bound, leaving ${rows.filter((_, row) => isFree(row)).length} free.`;
}

export function SolverPanel({
  editor,
  fit: { result, isCurrent },
}: {
  editor: Editor;
  fit: LatestResult<"fit">;
}): VNode {
  const { scene, showStep } = editor;
  const [isPlaying, setPlaying] = useState(false);
  const fitted = result?.kind === "fitted" ? result : undefined;
  const timeline = scene.step > 0 ? fitted?.timeline : undefined;
  const total = timeline?.total ?? Infinity;
  const step = Math.min(scene.step, total);
  const canGoOn = step > 0 && step < total && fitted !== undefined;
  useEffect(() => {
    if (!isPlaying || !isCurrent) return undefined;
    // Late steps change little, so playing takes larger strides as it goes.
    const next = Math.min(total, step + Math.ceil(step / 25));
    const timer = setTimeout(() => (canGoOn ? showStep(next) : setPlaying(false)), FRAME_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, isCurrent, step, total, canGoOn]);
  const goTo = (to: number): void => {
    setPlaying(false);
    showStep(to);
  };
  const play = (): void => {
    if (!isPlaying && !canGoOn) showStep(1);
    setPlaying(!isPlaying);
  };
  return (
    <section class="card" aria-labelledby="solver-title">
      <h2 id="solver-title">Watch the solver</h2>
      <div class="buttons fill">
        <Button isPrimary isEnabled={fitted !== undefined} onClick={play}>
          {isPlaying ? "Pause" : "Play"}
        </Button>
        <Button isEnabled={step > 1} onClick={() => goTo(step - 1)}>
          Back
        </Button>
        <Button isEnabled={fitted !== undefined && step < total} onClick={() => goTo(step + 1)}>
          Step
        </Button>
        <Button isEnabled={step > 0} onClick={() => goTo(0)}>
          Finish
        </Button>
      </div>
      {fitted && timeline && (
        <>
          <Slider
            label={timeline.unit === "epochs" ? "Epoch" : "Iteration"}
            hint={`of ${total}`}
            value={step}
            range={[1, total]}
            step={1}
            onChange={goTo}
          />
          <ObjectiveChart timeline={timeline} step={step} />
          <p class="note step-note" aria-live={isPlaying ? "off" : "polite"}>
            {describeStep(fitted, timeline)}
            {fitted.moved && isRescaled(scene) && " Then every α is rescaled, to keep the margins at ±1."}
          </p>
        </>
      )}
    </section>
  );
}
