import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Slider } from "../../controls/slider.js";
import { useLatest } from "../../fitting/use-worker-result.js";
import { figure, percent } from "../../format.js";
import { cellImage } from "../../plot/marks.js";
import { useCanvas } from "../../plot/use-canvas.js";
import { presetPoints, testSource } from "../../scene/scene.js";
import type { Editor } from "../../scene/use-scene.js";
import { type Comparison, type LearningJob, MAP_SIZE, type WeightedFit } from "./messages.js";

const FIRST_USELESS = 12;
const MOST_USELESS = 16;

const createWorker = (): Worker => new Worker(new URL("./learning.worker.ts", import.meta.url), { type: "module" });

function Weights({ weights }: { weights: readonly number[] }): VNode {
  const [across, up, ...useless] = weights;
  const rest = useless.length > 0 ? `, and at most ${figure(Math.max(...useless))} for the useless ones` : "";
  return (
    <div
      class="weight-bars"
      role="img"
      aria-label={`Weights of ${figure(across)} and ${figure(up)} for the real columns${rest}`}
    >
      {weights.map((weight, column) => (
        <span key={column} class={column < 2 ? "real" : undefined} style={{ "--length": weight / Math.SQRT2 }} />
      ))}
    </div>
  );
}

function Prediction({ title, fit }: { title: string; fit: WeightedFit | undefined }): VNode {
  const canvas = useCanvas(({ context, size, palette }) => {
    if (!fit) return;
    context.imageSmoothingEnabled = false;
    context.drawImage(
      cellImage(MAP_SIZE, palette.classes, (cell) => [fit.map[cell], 0.6]),
      0,
      0,
      size,
      size,
    );
  });
  return (
    <div>
      <strong>{title}</strong>
      <div role="img" aria-label={`${title}: the class predicted for a new row at each place`}>
        <canvas ref={canvas} />
      </div>
      <p class="note">
        Test accuracy <strong data-figure={title}>{percent(fit?.testScore)}</strong>
      </p>
      {fit ? <Weights weights={fit.weights} /> : <div class="weight-bars" />}
    </div>
  );
}

export function LearningFigure({ editor: { scene, points } }: { editor: Editor }): VNode {
  const [useless, setUseless] = useState(FIRST_USELESS);
  const { preset, size, noise, seed, C, gamma } = scene;
  const job = useMemo(
    (): LearningJob => ({
      points,
      testPoints: presetPoints(testSource({ preset, size, noise, seed })),
      useless,
      C,
      gamma,
    }),
    [points, preset, size, noise, seed, useless, C, gamma],
  );
  const { result, isCurrent } = useLatest<LearningJob, Comparison>(createWorker, job);
  return (
    <figure class="learning" aria-busy={!isCurrent}>
      <Slider label="Useless columns" value={useless} range={[0, MOST_USELESS]} step={1} onChange={setUseless} />
      {result?.kind === "failed" ? (
        <p class="notice" role="status">
          {result.message}
        </p>
      ) : (
        <div class="pair">
          <Prediction title="Equal weights" fit={result?.equal} />
          <Prediction title="Learned weights" fit={result?.learned} />
        </div>
      )}
      <figcaption class="note">
        Each cell is a new row, with useless values of its own, in the colour of its predicted class. The bars are the
        weights, and the first two are those of the real columns. {!isCurrent && <strong>Learning…</strong>}
      </figcaption>
    </figure>
  );
}
