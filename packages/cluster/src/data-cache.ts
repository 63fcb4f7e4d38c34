import type { SearchData } from "./protocol.js";
import { readData } from "./validation.js";

interface Entry {
  readonly data: Promise<SearchData | undefined>;
  bytes: number;
}

/** A worker's LRU cache of data sets, by hash. The most recent one is kept even if it exceeds the limit. */
export class DataCache {
  readonly #entries = new Map<string, Entry>();
  readonly #limitBytes: number;

  constructor(limitBytes: number) {
    this.#limitBytes = limitBytes;
  }

  /** Tasks that want the same data at once share one `fetch`. A miss or a failure is not cached. */
  async get(hash: string, fetch: () => Promise<Buffer | undefined>): Promise<SearchData | undefined> {
    const entry: Entry = this.#entries.get(hash) ?? {
      bytes: 0,
      data: fetch().then((bytes) => {
        entry.bytes = bytes?.length ?? 0;
        return bytes && readData(bytes);
      }),
    };
    this.#entries.delete(hash);
    this.#entries.set(hash, entry);
    let data: SearchData | undefined;
    try {
      data = await entry.data;
      return data;
    } finally {
      if (data) this.#trim();
      else if (this.#entries.get(hash) === entry) this.#entries.delete(hash);
    }
  }

  #trim(): void {
    let total = [...this.#entries.values()].reduce((sum, { bytes }) => sum + bytes, 0);
    for (const [hash, { bytes }] of this.#entries) {
      if (total <= this.#limitBytes || this.#entries.size === 1) return;
      this.#entries.delete(hash);
      total -= bytes;
    }
  }
}
