import type { VNode } from "preact";
import { downloadModel } from "../download.js";
import { figure, percent } from "../format.js";
import type { Outcome } from "./messages.js";

function Confusion({ classes, counts }: NonNullable<Outcome["confusion"]>): VNode {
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

function Residuals({ pairs }: NonNullable<Outcome["residuals"]>): VNode {
  const predictions = pairs.map(([predicted]) => predicted);
  const [low, high] = [Math.min(...predictions), Math.max(...predictions)];
  const reach = Math.max(...pairs.map(([, residual]) => Math.abs(residual))) || 1;
  const dots = pairs.map(
    ([predicted, residual]) =>
      `M${55 + (385 * (predicted - low)) / (high - low || 1)} ${110 - (100 * residual) / reach}h0`,
  );
  return (
    <figure class="chart">
      <svg viewBox="0 0 450 232" role="img" aria-label="Residuals against predictions">
        <path class="now" d="M50 110H445" />
        <path class="dots" d={dots.join("")} />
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
        Residuals: the true value less the prediction. A good model leaves no pattern in them.
      </figcaption>
    </figure>
  );
}

export function OutcomeCard({ outcome }: { outcome: Outcome }): VNode {
  const { score, confusion, residuals, options, trainRows, testRows, seconds, warnings, json } = outcome;
  const settings = Object.entries(options).map(([name, value]) => `${name} = ${value}`);
  return (
    <section class="card" aria-labelledby="outcome-title">
      <h2 id="outcome-title">On {testRows} rows held out</h2>
      <dl class="scores">
        <div>
          <dt>{residuals ? "R²" : "Accuracy"}</dt>
          <dd data-figure="held-out">{residuals ? figure(score) : percent(score)}</dd>
        </div>
        {residuals && (
          <div>
            <dt>RMSE</dt>
            <dd>{figure(residuals.rmse)}</dd>
          </div>
        )}
      </dl>
      <p class="note">
        Trained on {trainRows} rows in {figure(seconds)} s, with {settings.join(", ")}.
      </p>
      {confusion && <Confusion {...confusion} />}
      {residuals && <Residuals {...residuals} />}
      {warnings.map((warning) => (
        <p key={warning} class="notice">
          {warning}
        </p>
      ))}
      <button type="button" class="primary" onClick={() => downloadModel(json)}>
        Download model
      </button>
    </section>
  );
}
