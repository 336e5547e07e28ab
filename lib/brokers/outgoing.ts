import { type StoredEvent, writeCloudEvent } from "../cloudevents/own.ts";
import type { Sql } from "../db/database.ts";

const eventsPerBatch = 200;

export interface OutgoingMessage {
  id: string;
  routingKey: string;
  body: Buffer;
}

/**
 * Hands the oldest waiting events to `send`, and forgets them once it resolves, so a crash or an outage repeats some
 * and loses none. Says whether there were any.
 */
export async function publishWaiting(
  sql: Sql,
  sourceId: string,
  send: (messages: OutgoingMessage[]) => Promise<void>,
): Promise<boolean> {
  const waiting = await sql<({ position: string } & (StoredEvent | { id: null }))[]>`
    select waiting.position::text, webhooks.public_id('evt', event.id) as id, type, created_at, ordering_key, data
    from webhooks.broker_outbox as waiting left join webhooks.event on event.id = waiting.event_id
    where waiting.source_id = ${sourceId}
    order by waiting.position limit ${eventsPerBatch}`;
  if (waiting.length === 0) return false;

  // An event is missing only if retention purged it while it waited.
  const events = waiting.filter((event) => event.id !== null);
  await send(
    events.map((event) => ({
      id: event.id,
      routingKey: event.type,
      body: Buffer.from(writeCloudEvent(sourceId, event)),
    })),
  );
  await sql`
    delete from webhooks.broker_outbox
    where source_id = ${sourceId} and position = any (${waiting.map(({ position }) => position)}::text[]::bigint[])`;
  return true;
}
