// Keeps the view, its scene and the browser's address in step.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Route, readLink, type View, writeLink } from "./link.js";
import { FIRST_SCENE, type Scene } from "./scene.js";
import { type Editor, useScene } from "./use-scene.js";

/** Browsers limit how often the address may be rewritten. */
const LINK_DELAY_MS = 250;

export interface Router {
  readonly view: View;
  readonly lesson: number;
  /** The tour has a scene and an undo history of its own, so it never touches the playground's. */
  readonly editor: Editor;
  /** Whether the tour's scene is this lesson's. If not, the tour calls `loadLesson`. */
  readonly isLessonLoaded: boolean;
  /** The fields of the last link that could not be read. */
  readonly invalid: readonly string[];
  loadLesson(scene: Scene): void;
  go(view: View, lesson?: number): void;
}

/** A link into the tour may bring a scene, which its lesson must not replace. */
const loadedBy = ({ view, lesson }: Route): number | undefined =>
  view === "tour" && /preset|points/.test(location.hash) ? lesson : undefined;

export function useRoute(): Router {
  const [first] = useState(() => readLink(location.hash));
  const [{ view, lesson, invalid }, setRoute] = useState<Pick<Router, "view" | "lesson" | "invalid">>(first);
  const [loadedLesson, setLoadedLesson] = useState(loadedBy(first));
  const playground = useScene(first.view === "tour" ? FIRST_SCENE : first.scene);
  const tour = useScene(first.view === "tour" ? first.scene : FIRST_SCENE);
  const linkTo = (toView: View, toLesson: number): string => {
    const tourScene = loadedLesson === toLesson ? tour.scene : FIRST_SCENE;
    return writeLink({ view: toView, lesson: toLesson, scene: toView === "tour" ? tourScene : playground.scene });
  };
  const link = linkTo(view, lesson);
  useLayoutEffect(() => {
    // Back changes the address before it says so, and the entry that it returns to must not be overwritten.
    const { hash } = location;
    const timer = setTimeout(() => location.hash === hash && history.replaceState(null, "", link), LINK_DELAY_MS);
    return () => clearTimeout(timer);
  }, [link, invalid]);

  const follow = useRef(() => {});
  follow.current = (): void => {
    const route = readLink(location.hash);
    const isNew = writeLink(route) !== linkTo(route.view, route.lesson);
    setRoute(route.view === "tour" ? route : { ...route, lesson });
    if (!isNew) return;
    if (route.view !== "tour") playground.change(route.scene);
    else {
      tour.reset(route.scene);
      setLoadedLesson(loadedBy(route));
    }
  };
  useEffect(() => {
    const listener = (): void => follow.current();
    addEventListener("hashchange", listener);
    return () => removeEventListener("hashchange", listener);
  }, []);

  return {
    view,
    lesson,
    invalid,
    editor: view === "tour" ? tour : playground,
    isLessonLoaded: loadedLesson === lesson,
    loadLesson(scene): void {
      tour.reset(scene);
      setLoadedLesson(lesson);
    },
    go(toView, toLesson = lesson): void {
      if (toView === view && toLesson === lesson) return;
      // The address may be a moment behind the scene, and Back must return to the scene as it is now.
      history.replaceState(null, "", link);
      history.pushState(null, "", linkTo(toView, toLesson));
      setRoute({ view: toView, lesson: toLesson, invalid: [] });
    },
  };
}
