import { onlyRow, type Sql } from "../db/database.ts";
import { Catalogue } from "./catalogue.ts";

/** Calls `webhooks.read_catalogue`. */
type Read = (knownStamp: string | null) => Promise<unknown>;

/** How far a publisher's copy may lag. Routing checks every event again. */
const maxAgeMs = 1000;

export class CatalogueCache {
  #catalogue: Catalogue | undefined;
  #checkedAt = 0;

  /** Asks the database whether the copy is current. */
  async current(read: Read): Promise<Catalogue> {
    const known = this.#catalogue;
    const json = await read(known?.stamp ?? null);
    if (known && typeof json !== "string") return known;
    this.#catalogue = new Catalogue(String(json));
    return this.#catalogue;
  }

  /** One caller a second asks the database, and the others do not wait for it. */
  async recent(read: Read): Promise<Catalogue> {
    if (this.#catalogue && performance.now() - this.#checkedAt < maxAgeMs) return this.#catalogue;
    this.#checkedAt = performance.now();
    return this.current(read);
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
