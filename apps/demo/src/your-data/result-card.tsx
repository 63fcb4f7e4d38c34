import type { ClassScores } from "@svm/core";
import type { VNode } from "preact";
import { downloadModel } from "../download.js";
import { figure, percent } from "../format.js";
import { ESTIMATORS, LABELS } from "../scene/settings.js";
import type { TrainingResult } from "./messages.js";

/** A larger confusion matrix would be slow to draw and impossible to read. */
const MOST_CLASSES = 50;

function Confusion({ classes: labels, confusion: counts }: ClassScores): VNode {
  const classes = labels.map(String);
  if (classes.length > MOST_CLASSES)
    return <p class="note">There are {classes.length} classes, too many to show a confusion matrix.</p>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="scroller" aria-label="Confusion matrix" tabIndex={0}>
      <table class="confusion">
        <caption>Confusion matrix: a row for each true class, a column for each prediction</caption>
        <tbody>
          <tr>
            <td />
            {classes.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
          {counts.map((row, actual) => (
            <tr key={classes[actual]}>
              <th scope="row">{classes[actual]}</th>
              {row.map((count, predicted) => (
                <td key={classes[predicted]} style={{ "--heat": count / Math.max(1, ...row) }}>
                  {count}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Residuals({ pairs }: { pairs: NonNullable<TrainingResult["residuals"]> }): VNode {
  const low = pairs.reduce((least, [predicted]) => Math.min(least, predicted), Infinity);
  const high = pairs.reduce((most, [predicted]) => Math.max(most, predicted), -Infinity);
  const reach = pairs.reduce((most, [, residual]) => Math.max(most, Math.abs(residual)), 0) || 1;
  // Rounded, so that the rows of a large file that fall on one spot are drawn once.
  const dots = pairs.map(
    ([predicted, residual]) =>
      `M${Math.round(55 + (385 * (predicted - low)) / (high - low || 1))} ${Math.round(110 - (100 * residual) / reach)}h0`,
  );
  return (
    <figure class="chart">
      <svg viewBox="0 0 450 232" role="img" aria-label="Residuals against predictions">
        <path class="now" d="M50 110H445" />
        <path class="dots" d={[...new Set(dots)].join("")} />
        {[1, 0, -1].map((side) => (
          <text key={side} x="46" y={114 - 100 * side} text-anchor="end">
            {figure(side * reach)}
          </text>
        ))}
        <text x="55" y="228">
          {figure(low)}
        </text>
        <text x="248" y="228" text-anchor="middle">
          prediction
        </text>
        <text x="445" y="228" text-anchor="end">
          {figure(high)}
        </text>
      </svg>
      <figcaption class="note">
        Residuals: the true value minus the prediction. A good model leaves no pattern in them.
      </figcaption>
    </figure>
  );
}

export function ResultCard({ result, isOutdated }: { result: TrainingResult; isOutdated: boolean }): VNode {
  const { estimator, options, scores, residuals, seconds, warnings, json } = result;
  const settings = Object.entries(options).map(([name, value]) =>
    name === "classWeight"
      ? "classes weighted equally"
      : `${LABELS[name as keyof typeof LABELS]} = ${typeof value === "number" ? figure(value) : value}`,
  );
  return (
    <section class="card" aria-labelledby="held-out-title">
      <h2 id="held-out-title">
        {isOutdated ? "The previous model, on" : "On"} {scores.rows} rows held out
      </h2>
      <dl class="scores">
        <div>
          <dt>{"r2" in scores ? "R²" : "Accuracy"}</dt>
          <dd data-figure={isOutdated ? undefined : "held-out"}>
            {"r2" in scores ? figure(scores.r2) : percent(scores.accuracy)}
          </dd>
        </div>
        {"rmse" in scores && (
          <div>
            <dt>RMSE</dt>
            <dd>{figure(scores.rmse)}</dd>
          </div>
        )}
      </dl>
      <p class="note">
        {[ESTIMATORS[estimator], ...settings].join(", ")}. Trained in {figure(seconds)} s. The model to download is
        fitted on all the rows, the held-out ones included.
      </p>
      {"confusion" in scores && <Confusion {...scores} />}
      {residuals && <Residuals pairs={residuals} />}
      {warnings.map((warning) => (
        <p key={warning} class="notice">
          {warning}
        </p>
      ))}
      <button type="button" class="primary" disabled={isOutdated} onClick={() => downloadModel(json)}>
        Download model
      </button>
    </section>
  );
}
