import type { VNode } from "preact";
import { Choice } from "../controls/choice.js";
import { Slider } from "../controls/slider.js";
import { Toggle } from "../controls/toggle.js";
import { chooseEstimator, RANGES } from "../scene/scene.js";
import { ESTIMATORS, KERNELS, LOSSES, optionsOf, SOLVERS } from "../scene/settings.js";
import type { Editor } from "../scene/use-scene.js";

const SLIDERS = [
  { name: "C", label: "C", hint: "the price of slack", step: undefined },
  { name: "nu", label: "ν", hint: "the most errors, as a share", step: 0.01 },
  { name: "epsilon", label: "ε", hint: "half the tube's width", step: 0.01 },
  { name: "gamma", label: "γ", hint: "how sharp the kernel is", step: undefined },
  { name: "degree", label: "Degree", hint: "", step: 1 },
  { name: "coef0", label: "coef0", hint: "the kernel's constant", step: 0.1 },
] as const;

export function ModelPanel({ editor: { scene, change } }: { editor: Editor }): VNode {
  const options = optionsOf(scene);
  return (
    <section class="card" aria-labelledby="model-title">
      <h2 id="model-title">Model</h2>
      <Choice
        label="Estimator"
        choices={ESTIMATORS}
        value={scene.estimator}
        onChange={(estimator) => change(chooseEstimator(scene, estimator))}
      />
      {options.kernel && (
        <div class="pair">
          <Choice label="Kernel" choices={KERNELS} value={scene.kernel} onChange={(kernel) => change({ kernel })} />
          <Choice label="Solver" choices={SOLVERS} value={scene.solver} onChange={(solver) => change({ solver })} />
        </div>
      )}
      {options.loss && (
        <Choice label="Loss" choices={LOSSES} value={scene.loss} onChange={(loss) => change({ loss })} />
      )}
      {SLIDERS.filter(({ name }) => Number.isFinite(options[name])).map(({ name, ...looks }) => (
        <Slider
          key={name}
          {...looks}
          value={scene[name]}
          range={RANGES[name]}
          onChange={(value, gesture) => change({ [name]: value }, gesture)}
        />
      ))}
      <div class="pair">
        {scene.estimator === "SVC" && (
          <Toggle label="Hard margin" checked={scene.hard} onChange={(hard) => change({ hard })} />
        )}
        {"probability" in options && (
          <Toggle
            label="Probabilities"
            checked={scene.probability}
            onChange={(probability) => change({ probability })}
          />
        )}
      </div>
    </section>
  );
}
