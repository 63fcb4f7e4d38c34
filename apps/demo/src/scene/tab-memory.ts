// The address holds one scene, and the playground and the tour have one each. The tab keeps both through a reload.

type Part = "playground" | "tour";

const keyOf = (part: Part): string => `svm ${location.pathname} ${part}`;

export function remember(part: Part, link: string): void {
  try {
    sessionStorage.setItem(keyOf(part), link);
  } catch {
    // The browser may deny storage. The address still has the scene on show.
  }
}

/** The part's last link, or an empty one. */
export function recall(part: Part): string {
  try {
    return sessionStorage.getItem(keyOf(part)) ?? "";
  } catch {
    return "";
  }
}
