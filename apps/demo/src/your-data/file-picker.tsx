import type { ComponentChildren, RefObject, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";

export function FilePicker({ onFile, children }: { onFile(file: File): void; children: ComponentChildren }): VNode {
  const onPick = (input: HTMLInputElement): void => {
    if (input.files?.[0]) onFile(input.files[0]);
    // Otherwise the same file could not be chosen again after it is corrected.
    input.value = "";
  };
  const onDrop = (event: DragEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    if (event.dataTransfer?.files[0]) onFile(event.dataTransfer.files[0]);
  };
  return (
    <label class="card drop" onDrop={onDrop}>
      {children}
      <input type="file" onChange={(event) => onPick(event.currentTarget)} />
    </label>
  );
}

/**
 * Takes a file that is dropped outside every picker, while `part` is on show. At any time, the browser would otherwise
 * leave the page to show the file.
 */
export function useStrayDrops(part: RefObject<HTMLElement | null>, onFile: (file: File) => void): void {
  useLayoutEffect(() => {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const [file] = event.dataTransfer.files;
      if (event.type === "drop" && file && !part.current?.closest("[hidden]")) onFile(file);
    };
    const listeners = new AbortController();
    for (const type of ["dragover", "drop"] as const) addEventListener(type, onDrag, { signal: listeners.signal });
    return () => listeners.abort();
  });
}
