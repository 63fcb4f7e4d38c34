import type { VNode } from "preact";
import { Slider } from "../controls/slider.js";
import { drawMark } from "../plot/marks.js";
import { useCanvas } from "../plot/use-canvas.js";
import { choosePreset, PRESETS, type Preset, presetPoints, RANGES } from "../scene/scene.js";
import type { Editor } from "../scene/use-scene.js";

function Thumbnail({ preset }: { preset: Preset }): VNode {
  const canvas = useCanvas((surface) => {
    const points = presetPoints({ preset, size: preset === "spirals" ? 160 : 60, noise: 0.02, seed: 1 });
    for (const [row, { x, y, label }] of points.entries()) {
      const radius = surface.size / (preset === "outlier" && row === 0 ? 13 : 27);
      drawMark(surface, surface.size * (0.5 + x / 2.3), surface.size * (0.5 - y / 2.3), label, radius);
    }
  });
  return <canvas ref={canvas} />;
}

// Preact skips an element that it has seen before, so these are not painted again at every move of a point.
const TILES = (Object.keys(PRESETS) as Preset[]).map((preset) => ({ preset, picture: <Thumbnail preset={preset} /> }));

export function DataPanel({ editor: { scene, change } }: { editor: Editor }): VNode {
  const hasSample = scene.preset !== "blank";
  return (
    <section class="card" aria-labelledby="data-title">
      <h2 id="data-title">Data</h2>
      <div class="presets">
        {TILES.map(({ preset, picture }) => (
          <button
            key={preset}
            type="button"
            aria-pressed={scene.preset === preset}
            onClick={() => change(choosePreset(scene, preset))}
          >
            {picture}
            {PRESETS[preset]}
          </button>
        ))}
      </div>
      {hasSample && scene.drawn && <p class="note">Size and Noise would replace the points that you have edited.</p>}
      {hasSample && !scene.drawn && (
        <div class="pair">
          <Slider
            label="Size"
            value={scene.size}
            range={RANGES.size}
            step={10}
            onChange={(size, gesture) => change({ size }, gesture)}
          />
          <Slider
            label="Noise"
            value={scene.noise}
            range={RANGES.noise}
            step={0.01}
            onChange={(noise, gesture) => change({ noise }, gesture)}
          />
        </div>
      )}
      {hasSample && (
        <button type="button" onClick={() => change(scene.drawn ? { drawn: null } : { seed: scene.seed + 2 })}>
          {scene.drawn ? "Discard my edits" : "New sample"}
        </button>
      )}
      <p class="note">
        Press the plot to add a point, and drag one to move it. Hover over one or tap it to see its part in the model.
      </p>
    </section>
  );
}
