import { onlyRow, type Sql } from "../db/database.ts";
import { Catalogue } from "./catalogue.ts";

/** Calls `webhooks.read_catalogue`. */
type Read = (knownStamp: string | null) => Promise<unknown>;

/** How far a publisher's copy may lag. Routing checks every event again. */
const maxAgeMs = 1000;

export class CatalogueCache {
  #catalogue: Catalogue | undefined;
  #checkedAt = 0;
  #refreshing: Promise<Catalogue> | undefined;

  /** Asks the database whether the copy is current. */
  async current(read: Read): Promise<Catalogue> {
    const known = this.#catalogue;
    const json = await read(known?.stamp ?? null);
    if (known && typeof json !== "string") return known;
    this.#catalogue = new Catalogue(String(json));
    return this.#catalogue;
  }

  /** Asks about once a second. */
  async recent(read: Read): Promise<Catalogue> {
    const startedAt = performance.now();
    if (this.#catalogue && startedAt - this.#checkedAt < maxAgeMs) return this.#catalogue;
    const catalogue = await this.current(read);
    this.#checkedAt = startedAt;
    return catalogue;
  }

  /** `recent`, with one question for a whole burst. Not for a caller's transaction, whose failure others would share. */
  recentOnPool(sql: Sql): Promise<Catalogue> {
    this.#refreshing ??= this.recent(readerOn(sql)).finally(() => {
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  expire(): void {
    this.#checkedAt = -maxAgeMs;
  }
}

/** Sends its statement at once, so that it keeps its place in a pipeline. */
export function readerOn(sql: Sql): Read {
  return async (stamp) =>
    onlyRow(await sql<{ json: string | null }[]>`select webhooks.read_catalogue(${stamp}) as json`.execute()).json;
}

export function loadCatalogue(sql: Sql): Promise<Catalogue> {
  return new CatalogueCache().current(readerOn(sql));
}

const caches = new WeakMap<object, CatalogueCache>();

/** The cache of whatever stands for one database in this process, such as a runtime's settings. */
export function cacheOf(owner: object): CatalogueCache {
  const cache = caches.get(owner) ?? new CatalogueCache();
  caches.set(owner, cache);
  return cache;
}
