import type { Locator, Page } from "playwright-core";

const fileOf = (name: string, text: string | Buffer) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

export const upload = (page: Page, name: string, text: string | Buffer): Promise<void> =>
  page.locator('[type="file"]').first().setInputFiles(fileOf(name, text));

export const uploadNewRows = (page: Page, name: string, text: string | Buffer): Promise<void> =>
  page.getByLabel("Drop a second file").setInputFiles(fileOf(name, text));

/** Gives whether the page took the file. If not, a browser would leave the page to show it. */
export const drop = (place: Locator, name: string, text: string): Promise<boolean> =>
  place.evaluate(
    (element, file) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([file.text], file.name));
      const init = { dataTransfer, bubbles: true, cancelable: true };
      return ["dragover", "drop"].every((type) => !element.dispatchEvent(new DragEvent(type, init)));
    },
    { name, text },
  );

/** `cellsOf` gets a row's number, and two values that lie evenly between −1 and 1. */
export function table(header: string, rows: number, cellsOf: (k: number, a: number, b: number) => unknown[]): string {
  const spread = (step: number): number => Number((2 * (step % 1) - 1).toFixed(3));
  const lines = Array.from({ length: rows }, (_, k) => cellsOf(k, spread(k * 0.618034), spread(k * 0.414214)).join());
  return `${[header, ...lines].join("\n").trim()}\n`;
}
