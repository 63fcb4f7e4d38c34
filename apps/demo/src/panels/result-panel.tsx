import type { VNode } from "preact";
import type { Failure, Fitted, SceneInput } from "../fitting/messages.js";
import type { LatestResult } from "../fitting/use-worker-result.js";
import { figure, percent } from "../format.js";
import { ClassIcon } from "../plot/class-icon.js";
import { optionsOf, taskOf } from "../scene/settings.js";

function FailureNotice({ failed: { message, proof }, input }: { failed: Failure; input: SceneInput }): VNode {
  if (!proof)
    return (
      <p class="notice" role="status">
        {message}
      </p>
    );
  return (
    <div class="notice" role="status">
      <strong>No hard margin exists.</strong> The {proof.rows.length} ringed points prove it: under these weights, both
      classes have the same mean
      {proof.meeting ? "" : " in the kernel's feature space"}, and no boundary can have that mean on both of its sides.
      <p class="weights">
        {proof.rows.slice(0, 12).map((row, k) => (
          <span key={row}>
            <ClassIcon label={input.points[row].label} />
            {figure(proof.weights[k])}
          </span>
        ))}
        {proof.rows.length > 12 && "…"}
      </p>
    </div>
  );
}

function Figures({ fitted, input: { scene } }: { fitted: Fitted; input: SceneInput }): VNode {
  const { rows, report, objectives, trainScore, testScore, width, warnings } = fitted;
  const task = taskOf(scene);
  const [measure, show] =
    task === "regression" ? ["R²", figure] : [task === "classes" ? "accuracy" : "inliers", percent];
  const count = (wanted: string): number => rows.filter(({ state }) => state === wanted).length;
  return (
    <>
      <dl class="scores">
        <div>
          <dt>Train {measure}</dt>
          <dd data-figure="train">{show(trainScore)}</dd>
        </div>
        <div>
          <dt>Test {measure}</dt>
          <dd data-figure="test">{show(testScore)}</dd>
        </div>
      </dl>
      <dl class="facts">
        {rows[0].state && (
          <div>
            <dt>Support vectors</dt>
            <dd data-figure="support">
              {optionsOf(scene).loss === "squaredHinge"
                ? count("free")
                : `${count("free")} free, ${count("bounded")} bounded`}
            </dd>
          </div>
        )}
        {width !== undefined && (
          <div>
            <dt>{task === "regression" ? "Tube width 2ε" : "Margin width 2/‖w‖"}</dt>
            <dd data-figure="width">{figure(width)}</dd>
          </div>
        )}
        {objectives.gap !== null && (
          <div>
            <dt>Duality gap</dt>
            <dd>
              <span data-figure="gap">{figure(objectives.gap)}</span> of {figure(Math.abs(objectives.primal ?? NaN))}
            </dd>
          </div>
        )}
        <div>
          <dt>Fit</dt>
          <dd>
            {report.iterations} {report.iterations === 1 ? "step" : "steps"}, {(1000 * report.seconds).toFixed(1)} ms
          </dd>
        </div>
      </dl>
      {optionsOf(scene).C === Infinity && /rbf|laplacian|exponential/.test(scene.kernel) && (
        <p class="note">
          This kernel can separate any points that do not coincide, so a hard margin exists even where the classes
          overlap. The boundary then bends around single points, and the test accuracy may fall.
        </p>
      )}
      {optionsOf(scene).probability && (
        <p class="note">
          Probabilities move the boundary. The model now predicts the likeliest class, so the boundary lies where two
          classes are equally likely, which need not be midway between the margins.
        </p>
      )}
      {warnings.map((message) => (
        <p key={message} class="notice">
          {message}
        </p>
      ))}
    </>
  );
}

export function ResultPanel({ fit: { result, input, isCurrent } }: { fit: LatestResult<"fit"> }): VNode {
  return (
    <section class="card result" aria-labelledby="result-title" aria-busy={!isCurrent}>
      <h2 id="result-title">
        Result {result && !isCurrent && <span class="pending">of the previous scene. Training…</span>}
      </h2>
      {!result && <p class="note">Training…</p>}
      {input && result?.kind === "fitted" && <Figures fitted={result} input={input} />}
      {input && result?.kind === "failed" && <FailureNotice failed={result} input={input} />}
    </section>
  );
}
