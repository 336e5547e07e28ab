import { isOwnEvent } from "../cloudevents/own.ts";
import { amqpAttributes, readCloudEvent } from "../cloudevents/read.ts";
import { insertEvents, retryWhileBlocked } from "../events/insert.ts";
import { checkDataLimits, mebibyte, type NewEvent } from "../events/new-event.ts";
import { type Destination, receiptFor, toEvent } from "../inbound/arrival.ts";
import { Tally } from "../inbound/tally.ts";
import { invalidField, isProblem, Problem } from "../problem.ts";
import type { Runtime } from "../runtime.ts";

/** Room for the largest data in base64, with its envelope. */
const maxMessageBytes = 2 * mebibyte;
const excerptBytes = 500;

export interface IncomingMessage {
  content: Buffer;
  fields: { routingKey: string };
  properties: { contentType?: string; messageId?: string; headers?: Record<string, unknown> };
}

/**
 * Commits the messages' events in one statement, in the order given; merged inserts would not keep it. Answers the
 * messages that can never become events, once they are recorded.
 */
export async function storeMessages<Message extends IncomingMessage>(
  runtime: Pick<Runtime, "db" | "log">,
  source: Destination,
  messages: Message[],
): Promise<Set<Message>> {
  const { sql } = runtime.db;
  const tally = new Tally(runtime);
  const events: NewEvent[] = [];
  const rejected = new Set<Message>();

  for (const message of messages) {
    try {
      const cloudEvent = read(message);
      if (await isOwnEvent(sql, cloudEvent)) tally.count(source.id, "skipped");
      else events.push(toEvent(source.name, source, cloudEvent));
    } catch (error) {
      if (!isProblem(error)) throw error;
      rejected.add(message);
      tally.reject(source.id, error.code === "too_large" ? "too_large" : "malformed", error.message, describe(message));
    }
  }

  for (const outcome of await retryWhileBlocked(() => insertEvents(sql, events))) {
    tally.count(source.id, receiptFor(outcome).duplicate ? "duplicate" : "accepted");
  }
  await tally.flush();
  return rejected;
}

function read({ content, properties: { contentType, headers } }: IncomingMessage) {
  if (content.length > maxMessageBytes) throw new Problem("too_large", "Larger than the limit of 2 MiB for a message.");
  if (hasRoundedId(headers)) throw invalidField("id", "Must be a string. A number this large is not read exactly.");
  const event = readCloudEvent({ contentType, body: content, attribute: amqpAttributes(headers) });
  checkDataLimits(event.data);
  return event;
}

/** amqplib reads a 64-bit integer as a double, and two ids that round alike would pass for one event sent twice. */
function hasRoundedId(headers: Record<string, unknown> = {}): boolean {
  const rounded = Object.entries(headers).filter(
    ([, value]) => Number.isInteger(value) && !Number.isSafeInteger(value),
  );
  return amqpAttributes(Object.fromEntries(rounded))("id") !== undefined;
}

function describe({ content, fields: { routingKey }, properties: { contentType, messageId } }: IncomingMessage) {
  const excerpt = content.toString("utf8", 0, excerptBytes);
  return { routingKey, messageId, contentType, bytes: String(content.length), excerpt };
}
