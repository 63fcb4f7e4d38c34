import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { download } from "../download.js";
import type { LatestResult } from "../fitting/use-worker-result.js";
import { writeLink } from "../scene/link.js";
import type { Scene } from "../scene/scene.js";
import { snippetOf } from "../scene/snippet.js";
import { trainingRowsNote } from "../training-rows.js";

export function ExportPanel({ scene, fit: { result, isCurrent } }: { scene: Scene; fit: LatestResult<"fit"> }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [shown, setShown] = useState({ title: "", text: "" });
  const { json, limit } = isCurrent && result?.kind === "fitted" ? result : { json: undefined, limit: undefined };
  const note = result?.kind === "fitted" && trainingRowsNote(result.report);
  const copy = async (what: string, text: string): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setShown({ title: `Copied the ${what}`, text });
    } catch {
      // A page on plain HTTP has no clipboard.
      setShown({ title: `Select the ${what} to copy it`, text });
    }
    dialog.current?.showModal();
  };
  const link = (): string => new URL(writeLink({ view: "playground", lesson: 0, scene }), location.href).href;
  return (
    <section class="card export" aria-labelledby="export-title">
      <h2 id="export-title">Export</h2>
      <button type="button" class="primary" disabled={!json} onClick={() => copy("code", snippetOf(scene, limit))}>
        Copy as TypeScript
      </button>
      <div class="buttons fill">
        <button type="button" onClick={() => copy("link", link())}>
          Copy link
        </button>
        <button
          type="button"
          disabled={!json}
          onClick={() => json && download("model.json", new Blob([json], { type: "application/json" }))}
        >
          Download model
        </button>
      </div>
      {note && <p class="note">{note}</p>}
      <dialog ref={dialog} aria-labelledby="copied-title">
        <form method="dialog">
          <h2 id="copied-title">{shown.title}</h2>
          <textarea
            readOnly
            rows={Math.min(18, shown.text.split("\n").length + 2)}
            aria-labelledby="copied-title"
            value={shown.text}
          />
          <button type="submit">Close</button>
        </form>
      </dialog>
    </section>
  );
}
