import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Choice } from "../controls/choice.js";
import { Slider } from "../controls/slider.js";
import { Toggle } from "../controls/toggle.js";
import { RANGES } from "../scene/scene.js";
import type { Order, Request, Target } from "./messages.js";

const GOALS = { classification: "Classification", regression: "Regression" };
const KERNELS = { rbf: "RBF", linear: "Linear" };

interface OrderFormProps {
  readonly targets: readonly Target[];
  /** The share done, while training. */
  readonly progress: number | undefined;
  send(request: Request): void;
}

export function OrderForm({ targets, progress, send }: OrderFormProps): VNode {
  const { name, goal } = targets[targets.length - 1];
  const [order, setOrder] = useState<Order>({ target: name, goal, kernel: "rbf", C: 1, scales: true, tunes: false });
  const change = (changes: Partial<Order>): void => setOrder({ ...order, ...changes });
  const chooseTarget = (target: string): void =>
    change({ target, goal: targets.find(({ name }) => name === target)?.goal ?? order.goal });
  const isBusy = progress !== undefined;
  return (
    <section class="card" aria-labelledby="order-title">
      <h2 id="order-title">Train</h2>
      <Choice
        label="Target"
        choices={Object.fromEntries(targets.map(({ name }) => [name, name]))}
        value={order.target}
        onChange={chooseTarget}
      />
      <div class="pair">
        <Choice label="Task" choices={GOALS} value={order.goal} onChange={(goal) => change({ goal })} />
        <Choice label="Kernel" choices={KERNELS} value={order.kernel} onChange={(kernel) => change({ kernel })} />
      </div>
      <Slider
        label="C"
        hint="tuning finds its own, and γ"
        value={order.C}
        range={RANGES.C}
        onChange={(C) => change({ C })}
      />
      <Toggle label="Standardise the columns" checked={order.scales} onChange={(scales) => change({ scales })} />
      <div class="buttons fill">
        <button type="button" class="primary" disabled={isBusy} onClick={() => send({ kind: "train", order })}>
          Train
        </button>
        <button
          type="button"
          disabled={isBusy}
          onClick={() => send({ kind: "train", order: { ...order, tunes: true } })}
        >
          Tune
        </button>
        <button type="button" disabled={!isBusy} onClick={() => send({ kind: "cancel" })}>
          Cancel
        </button>
      </div>
      {isBusy && <progress aria-label="Training" value={progress} />}
    </section>
  );
}
