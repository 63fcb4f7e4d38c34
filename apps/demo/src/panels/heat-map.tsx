import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { HEAT_MAP_C, HEAT_MAP_GAMMA } from "../fitting/messages.js";
import { useWorkerResult } from "../fitting/use-worker-result.js";
import { FIRST_SCENE } from "../scene/scene.js";
import { optionsOf, taskOf } from "../scene/settings.js";
import type { Editor } from "../scene/use-scene.js";

function Scores({ editor: { scene, points, change } }: { editor: Editor }): VNode {
  // Choosing a cell must not start the search again, so C and γ are left out of the scene that is searched.
  const { estimator, kernel, degree, coef0, nu, epsilon } = scene;
  const searched = useMemo(
    () => ({ ...FIRST_SCENE, estimator, kernel, degree, coef0, nu, epsilon }),
    [estimator, kernel, degree, coef0, nu, epsilon],
  );
  const { result, isCurrent } = useWorkerResult("search", { scene: searched, points });
  if (result?.kind === "failed") return <p class="notice">{result.message}</p>;
  const scores = result?.scores ?? [];
  const ranked = scores.filter((score) => score !== null).sort((a, b) => a - b);
  const measure = taskOf(scene) === "regression" ? "R²" : "accuracy";
  const cell = (C: number, gamma: number): VNode => {
    const score = scores[HEAT_MAP_C.indexOf(C) * HEAT_MAP_GAMMA.length + HEAT_MAP_GAMMA.indexOf(gamma)] ?? null;
    const text = score === null ? "·" : String(Math.max(-99, Math.round(100 * score)));
    // Colour goes by rank, since the good scores lie close together.
    const heat = score === null ? 0 : (ranked.lastIndexOf(score) + 1) / ranked.length;
    return (
      <td key={gamma}>
        <button
          type="button"
          style={{ "--heat": heat ** 1.5 }}
          aria-label={`C ${C}, γ ${gamma}: ${text}`}
          aria-pressed={!scene.hard && C === scene.C && gamma === scene.gamma}
          onClick={() => change({ C, gamma, hard: false })}
        >
          {text}
        </button>
      </td>
    );
  };
  return (
    <table class="heat" aria-busy={!isCurrent}>
      <caption>{isCurrent ? `Five-fold ${measure} in percent. Choose a cell.` : "Cross-validating…"}</caption>
      <tbody>
        <tr>
          <th scope="col">C╲γ</th>
          {HEAT_MAP_GAMMA.map((gamma) => (
            <th key={gamma} scope="col">
              {gamma}
            </th>
          ))}
        </tr>
        {HEAT_MAP_C.map((C) => (
          <tr key={C}>
            <th scope="row">{C}</th>
            {HEAT_MAP_GAMMA.map((gamma) => cell(C, gamma))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function HeatMap({ editor }: { editor: Editor }): VNode {
  const [isOpen, setOpen] = useState(false);
  const options = optionsOf(editor.scene);
  const applies = "C" in options && "gamma" in options;
  return (
    <details class="card" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>C × γ heat map</summary>
      {isOpen && applies && <Scores editor={editor} />}
      {!applies && <p class="note">This needs an estimator with C, and a kernel with γ.</p>}
    </details>
  );
}
