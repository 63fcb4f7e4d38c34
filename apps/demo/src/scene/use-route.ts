// Keeps the view, its scene and the browser's address in step.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type OpenedLink, readLink, type View, writeLink } from "./link.js";
import { FIRST_SCENE, type Scene } from "./scene.js";
import { recall, remember } from "./tab-memory.js";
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
const loadedBy = ({ view, lesson, hasScene }: OpenedLink): number | undefined =>
  view === "tour" && hasScene ? lesson : undefined;

/** The address gives the part on show, and the tab's memory gives the other. */
function openingLinks(): Record<"shown" | "playground" | "tour", OpenedLink> {
  const shown = readLink(location.hash);
  if (shown.view === "tour") return { shown, tour: shown, playground: readLink(recall("playground")) };
  return { shown, playground: shown, tour: readLink(recall("tour")) };
}

export function useRoute(): Router {
  const [first] = useState(openingLinks);
  const [{ view, lesson, invalid }, setRoute] = useState<Pick<Router, "view" | "lesson" | "invalid">>({
    ...first.shown,
    lesson: first.tour.lesson,
  });
  const [loadedLesson, setLoadedLesson] = useState(loadedBy(first.tour));
  const playground = useScene(first.playground.scene);
  const tour = useScene(first.tour.scene);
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
  useLayoutEffect(() => remember(view === "tour" ? "tour" : "playground", link), [view, link]);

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
