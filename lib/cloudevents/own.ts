import type { Sql } from "../db/database.ts";
import { idPattern } from "../ids.ts";
import { RawJson, stringify } from "../json/raw.ts";
import type { CloudEvent } from "./read.ts";

/** Followed by the id of the source that published, which no other instance has. */
const sourcePrefix = "urn:hookwell:";

export interface StoredEvent {
  id: string;
  type: string;
  createdAt: Date;
  orderingKey: string | null;
  data: string;
}

/** In structured mode. */
export function writeCloudEvent(sourceId: string, { id, type, createdAt, orderingKey, data }: StoredEvent): string {
  return stringify({
    specversion: "1.0",
    id,
    source: sourcePrefix + sourceId,
    type,
    time: createdAt,
    partitionkey: orderingKey ?? undefined,
    datacontenttype: "application/json",
    data: new RawJson(data),
  });
}

/** Whether this instance published the event, in which case its subscribers have it already. */
export async function isOwnEvent(sql: Sql, { source }: CloudEvent): Promise<boolean> {
  const sourceId = source.slice(sourcePrefix.length);
  if (!source.startsWith(sourcePrefix) || !idPattern("src").test(sourceId)) return false;
  return (await sql`select from webhooks.source where id = ${sourceId}::uuid`).length > 0;
}
