import type { ClassScores } from "@svm/core";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { figure, percent } from "../../format.js";
import { ESTIMATORS, KERNELS, LABELS } from "../../scene/settings.js";
import type { Curve, TrainingResult } from "../messages.js";
import { ExcerptTable, Notices } from "../parts.js";
import { Confusion } from "./confusion.js";
import { Residuals } from "./residuals.js";
import { ThresholdControl } from "./threshold-control.js";

interface ScoreCardProps {
  readonly result: TrainingResult;
  readonly isOutdated: boolean;
  /** Among the curve's points. */
  readonly place: number;
  onPlace(place: number): void;
  readonly children: ComponentChildren;
}

/** The accuracy and the confusion matrix at another threshold. */
function scoresAt(scores: ClassScores, { positive, points }: Curve, place: number): ClassScores {
  const { truePositives, falsePositives } = points[place];
  const all = points[points.length - 1];
  const trueNegatives = all.falsePositives - falsePositives;
  const counts = [
    [trueNegatives, falsePositives],
    [all.truePositives - truePositives, truePositives],
  ];
  const confusion = positive === scores.classes[1] ? counts : counts.map((row) => row.reverse()).reverse();
  return { ...scores, confusion, accuracy: (truePositives + trueNegatives) / scores.rows };
}

function figuresOf(scores: NonNullable<TrainingResult["scores"]>): [name: string, value: string, baseline: string][] {
  if ("r2" in scores)
    return [
      ["R²", figure(scores.r2), figure(scores.baselines.r2)],
      ["RMSE", figure(scores.rmse), figure(scores.baseline)],
    ];
  if ("microF1" in scores)
    return [
      ["Micro F1", figure(scores.microF1), figure(scores.baselines.microF1)],
      ["Every label right", percent(scores.accuracy), percent(scores.baselines.accuracy)],
    ];
  const accuracy: [string, string, string] = ["Accuracy", percent(scores.accuracy), percent(scores.baseline)];
  if (scores.averagePrecision === undefined) return [accuracy];
  return [accuracy, ["Average precision", figure(scores.averagePrecision), figure(scores.baselines.averagePrecision)]];
}

const NONE_SURE = "No row is marked as sure at another threshold than the one that the model was trained with.";

function sureText({ minAccuracy, share, accuracy }: NonNullable<ClassScores["sure"]>): string {
  if (accuracy === null) return "The model is sure of none of these rows.";
  return `The model is sure of ${percent(share)} of these rows, and right in ${percent(accuracy)} of those. It aims at ${percent(minAccuracy)}.`;
}

function settingText([name, value]: [string, unknown]): string {
  if (name === "classWeight") return "classes weighted equally";
  // A search for a trend in time may choose this sum.
  if (name === "kernel" && typeof value === "object") return "Laplacian plus linear kernel";
  if (name === "kernel") return `${KERNELS[value as keyof typeof KERNELS]} kernel`;
  return `${LABELS[name as keyof typeof LABELS] ?? name} = ${figure(Number(value))}`;
}

export function ScoreCard({ result, isOutdated, place, onPlace, children }: ScoreCardProps): VNode {
  const { estimator, options, curve, residuals, outliers, isOnGpu, seconds, split, notes, warnings } = result;
  const scores =
    curve && result.scores && "confusion" in result.scores ? scoresAt(result.scores, curve, place) : result.scores;
  const sure = scores && "sure" in scores ? scores.sure : undefined;
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // On a phone, the result is more than a screen below the button that made it.
    if ((title.current?.getBoundingClientRect().top ?? 0) > innerHeight) title.current?.parentElement?.scrollIntoView();
  }, [result]);
  const subject = scores ? `on ${scores.rows} rows held out` : "on all the rows";
  return (
    <section class="card" aria-labelledby="held-out-title">
      <h2 id="held-out-title" ref={title}>{`${isOutdated ? "The previous model" : "The model"}, ${subject}`}</h2>
      {scores && (
        <dl class="scores">
          {figuresOf(scores).map(([name, value, baseline], k) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd data-figure={k === 0 && !isOutdated ? "held-out" : undefined}>{value}</dd>
              <dd class="baseline">baseline {baseline}</dd>
            </div>
          ))}
        </dl>
      )}
      <p class="note">
        {[ESTIMATORS[estimator], ...Object.entries(options).map(settingText)].join(", ")}. Trained in {figure(seconds)}{" "}
        s{isOnGpu ? " on the GPU" : ""}.{" "}
        {scores
          ? `A baseline is the score of the best constant answer.${result.isSample ? "" : " The model to download is fitted on all the rows, the held-out ones included."}`
          : "For a score, choose a target that is 1 for a normal row and −1 for an outlier."}
      </p>
      {sure && <p data-figure="sure">{curve && place !== curve.trained ? NONE_SURE : sureText(sure)}</p>}
      {split.length > 0 && <p data-figure="split">{split.join(" ")}</p>}
      {notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
      <Notices warnings={warnings} />
      <div class="side-by-side">
        {curve && <ThresholdControl curve={curve} place={place} onPlace={onPlace} />}
        {scores && "confusion" in scores && <Confusion {...scores} />}
      </div>
      {residuals && <Residuals pairs={residuals} />}
      {outliers && (
        <ExcerptTable
          label="Outliers"
          caption={`${outliers.count} of the ${outliers.rows} rows are outliers. The worst come first.`}
          {...outliers}
        />
      )}
      {children}
    </section>
  );
}
