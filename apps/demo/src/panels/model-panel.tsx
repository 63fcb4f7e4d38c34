import type { VNode } from "preact";
import { Choice } from "../controls/choice.js";
import { Slider } from "../controls/slider.js";
import { Toggle } from "../controls/toggle.js";
import { chooseEstimator, RANGES } from "../scene/scene.js";
import { ESTIMATORS, KERNELS, LABELS, LOSSES, optionsOf, SOLVERS } from "../scene/settings.js";
import type { Editor } from "../scene/use-scene.js";

const SLIDERS = [
  { name: "C", hint: "the penalty for errors", step: undefined },
  { name: "nu", hint: "the largest share of margin errors", step: 0.01 },
  { name: "epsilon", hint: "half the tube's width", step: 0.01 },
  { name: "gamma", hint: "how narrow the kernel is", step: undefined },
  { name: "degree", hint: "", step: 1 },
  { name: "coef0", hint: "the kernel's constant", step: 0.1 },
] as const;

export function ModelPanel({ editor: { scene, change } }: { editor: Editor }): VNode {
  const options = optionsOf(scene);
  return (
    <section class="card" aria-labelledby="model-title">
      <h2 id="model-title">Model</h2>
      <Choice
        label={LABELS.estimator}
        choices={ESTIMATORS}
        value={scene.estimator}
        onChange={(estimator) => change(chooseEstimator(scene, estimator))}
      />
      {options.kernel && (
        <div class="pair">
          <Choice
            label={LABELS.kernel}
            choices={KERNELS}
            value={scene.kernel}
            onChange={(kernel) => change({ kernel })}
          />
          <Choice
            label={LABELS.solver}
            choices={SOLVERS}
            value={scene.solver}
            onChange={(solver) => change({ solver })}
          />
        </div>
      )}
      {options.loss && (
        <Choice label={LABELS.loss} choices={LOSSES} value={scene.loss} onChange={(loss) => change({ loss })} />
      )}
      {SLIDERS.filter(({ name }) => Number.isFinite(options[name])).map(({ name, ...rest }) => (
        <Slider
          key={name}
          label={LABELS[name]}
          {...rest}
          value={scene[name]}
          range={RANGES[name]}
          onChange={(value, gesture) => change({ [name]: value }, gesture)}
        />
      ))}
      <div class="pair">
        {scene.estimator === "SVC" && (
          <Toggle label={LABELS.hard} checked={scene.hard} onChange={(hard) => change({ hard })} />
        )}
        {"probability" in options && (
          <Toggle
            label={LABELS.probability}
            checked={scene.probability}
            onChange={(probability) => change({ probability })}
          />
        )}
      </div>
    </section>
  );
}
