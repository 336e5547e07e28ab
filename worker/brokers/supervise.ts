import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { holdLinks, releaseLinks, reportLink } from "../../lib/brokers/links.ts";
import type { Runtime } from "../../lib/runtime.ts";
import { Link } from "./link.ts";

const roundMs = 1000;

/** Keeps a link open for each broker source that this worker holds, and hands them back when `signal` aborts. */
export async function superviseBrokers(runtime: Runtime, signal: AbortSignal): Promise<void> {
  const { db, settings, log } = runtime;
  const holder = randomUUID();
  const links = new Map<string, Link>();

  async function round(): Promise<void> {
    const held = await holdLinks(db.sql, holder, settings.leaseSeconds);
    for (const [id, link] of links) {
      if (held.some((source) => source.id === id && source.version === link.source.version)) continue;
      await link.close();
      links.delete(id);
    }
    for (const source of held) {
      const link = links.get(source.id) ?? new Link(runtime, source);
      links.set(source.id, link);
      await reportLink(db.sql, holder, source.id, link.state);
    }
  }

  while (!signal.aborted) {
    await round().catch((error) => log.warn({ error }, "Could not look after the broker sources"));
    await sleep(roundMs, undefined, { signal }).catch(() => {});
  }
  if (links.size === 0) return;
  await Promise.all([...links.values()].map((link) => link.close()));
  await releaseLinks(db.sql, holder).catch((error) => log.warn({ error }, "Could not hand back the broker sources"));
}
