import { setTimeout as sleep } from "node:timers/promises";
import type { BrokerSource } from "../../lib/brokers/links.ts";
import { type OutgoingMessage, publishWaiting } from "../../lib/brokers/outgoing.ts";
import { structuredType } from "../../lib/cloudevents/read.ts";
import type { Runtime } from "../../lib/runtime.ts";
import type { Broker } from "./connect.ts";

const idleMs = 250;

/** Publishes the system tenant's events until the connection ends. */
export async function publish({ db }: Runtime, source: BrokerSource, broker: Broker, onReady: () => void) {
  const channel = broker.watch(await broker.connection.createConfirmChannel());
  onReady();

  async function send(messages: OutgoingMessage[]): Promise<void> {
    for (const { id, routingKey, body } of messages) {
      const properties = { messageId: id, contentType: structuredType, persistent: true };
      channel.publish(source.config.exchange, routingKey, body, properties);
    }
    await channel.waitForConfirms();
  }

  while (!broker.ended.aborted) {
    if (!(await publishWaiting(db.sql, source.id, send))) await sleep(idleMs, undefined, { signal: broker.ended });
  }
}
