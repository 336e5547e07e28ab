import { EventEmitter, once } from "node:events";
import type { Channel, ConsumeMessage } from "amqplib";
import { storeMessages } from "../../lib/brokers/incoming.ts";
import { queueOf } from "../../lib/brokers/kind.ts";
import type { BrokerSource } from "../../lib/brokers/links.ts";
import type { Runtime } from "../../lib/runtime.ts";
import type { Broker } from "./connect.ts";

/** Bounds both a statement and the memory that a backlog can take. */
const unacknowledged = 100;

/** Keeps the order even while a worker that has lost its lease is still connected. */
const queueOptions = { durable: true, arguments: { "x-single-active-consumer": true } };

/** Turns the queue's messages into events until the connection ends. The broker sends again what was not settled. */
export async function consume(runtime: Runtime, source: BrokerSource, broker: Broker, onReady: () => void) {
  const channel = broker.watch(await broker.connection.createChannel());
  const queue = await bindQueue(broker, channel, source);

  const inbox: (ConsumeMessage | null)[] = [];
  const arrivals = new EventEmitter();
  await channel.prefetch(unacknowledged);
  await channel.consume(queue, (message) => {
    inbox.push(message);
    arrivals.emit("message");
  });
  onReady();

  while (!broker.ended.aborted) {
    if (inbox.length === 0) await once(arrivals, "message", { signal: broker.ended });
    const messages = inbox.splice(0);
    if (!messages.every((message) => message !== null)) throw new Error(`The queue ${queue} was deleted.`);
    const rejected = await storeMessages(runtime, source, messages);
    for (const message of messages) {
      // Not an acknowledgement, so that a queue with a dead-letter exchange keeps the whole message.
      if (rejected.has(message)) channel.reject(message, false);
      else channel.ack(message);
    }
  }
}

/** With no topics, it still undoes the former bindings, and takes in what the queue has left. */
async function bindQueue(broker: Broker, channel: Channel, source: BrokerSource): Promise<string> {
  const { exchange, topics, formerTopics } = source.config;
  const queue = queueOf(source, source.config);
  await broker.ensure(
    (probe) => probe.checkQueue(queue),
    (fresh) => fresh.assertQueue(queue, queueOptions),
  );
  for (const topic of topics) await channel.bindQueue(queue, exchange, topic);
  for (const topic of formerTopics) await channel.unbindQueue(queue, exchange, topic);
  return queue;
}
