import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import temml from "temml";
import { Button } from "../controls/button.js";
import type { LatestResult } from "../fitting/use-worker-result.js";
import { Guard } from "../guard.js";
import { FIRST_SCENE } from "../scene/scene.js";
import { taskOf } from "../scene/settings.js";
import type { Router } from "../scene/use-route.js";
import { GramFigure } from "./gram-figure.js";
import { LearningFigure } from "./learning/learning-figure.js";
import { LESSONS } from "./lessons.js";
import { LiftFigure } from "./lift-figure.js";
import { LossFigure } from "./loss-figure.js";

function Formula({ source }: { source: string }): VNode {
  const holder = useRef<HTMLDivElement>(null);
  // Inline style keeps a sum's limits beside it, which needs no mathematical font.
  useLayoutEffect(() => temml.render(source, holder.current as HTMLDivElement, { throwOnError: true }), [source]);
  return <div ref={holder} />;
}

export function Tour({ router, fit }: { router: Router; fit: LatestResult<"fit"> }): VNode {
  const { editor, lesson: wanted, isLessonLoaded, loadLesson, go } = router;
  const at = Math.min(wanted, LESSONS.length - 1);
  const isLast = at === LESSONS.length - 1;
  const lesson = LESSONS[at];
  // Until the lesson is loaded, the scene is that of the one before.
  const figure = isLessonLoaded ? lesson.figure : undefined;
  const { scene, points, change } = editor;
  useLayoutEffect(() => {
    if (!isLessonLoaded) loadLesson({ ...FIRST_SCENE, ...lesson.scene });
  }, [lesson, isLessonLoaded]);
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    // On a phone, Next is more than a screen below the start of the lesson that it opens.
    const covered = Number.parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0;
    if (card.current && card.current.getBoundingClientRect().top < covered) card.current.scrollIntoView();
  }, [lesson]);
  const fitted = fit.result?.kind === "fitted" && fit.input?.points.length === points.length ? fit.result : undefined;
  return (
    <article class="card lesson" aria-labelledby="lesson-title" ref={card}>
      <nav class="buttons" aria-label="Lessons">
        {LESSONS.map(({ title }, k) => (
          <button
            key={title}
            type="button"
            aria-label={`${k + 1}. ${title}`}
            aria-pressed={k === at}
            onClick={() => go("tour", k)}
          >
            {k + 1}
          </button>
        ))}
      </nav>
      <h2 id="lesson-title" aria-live="polite">
        {lesson.title}
      </h2>
      <p>{lesson.before}</p>
      <div class="formulas">
        {lesson.formulas.map((source) => (
          <Formula key={source} source={source} />
        ))}
      </div>
      <Guard name="The figure" input={scene}>
        {figure === "gram" && <GramFigure editor={editor} />}
        {figure === "lift" && <LiftFigure editor={editor} />}
        {figure === "loss" && (
          <LossFigure points={points} rows={fitted && taskOf(scene) === "classes" ? fitted.rows : []} />
        )}
        {figure === "learning" && <LearningFigure editor={editor} />}
      </Guard>
      <p>{lesson.after}</p>
      <div class="buttons fill">
        {lesson.actions.map(({ label, changes }) => (
          <button key={label} type="button" onClick={() => change(changes(scene, points, fitted))}>
            {label}
          </button>
        ))}
      </div>
      <div class="toolbar">
        <Button isEnabled={at > 0} onClick={() => go("tour", at - 1)}>
          Previous
        </Button>
        <button type="button" class="primary" onClick={() => (isLast ? go("playground") : go("tour", at + 1))}>
          {isLast ? "To the playground" : "Next"}
        </button>
      </div>
    </article>
  );
}
