import { hash } from "node:crypto";
import { type NewEvent, type Outcome, type Receipt, toReceipt } from "../events/new-event.ts";
import { RawJson } from "../json/raw.ts";

const maxTypeLength = 200;

/** What a request or a broker's message says happened, in its sender's words. */
export interface Arrival {
  type: string | undefined;
  /** JSON. */
  data: string;
  /** Equal for two arrivals when one repeats the other. With none, every arrival is new. */
  identity: string[] | undefined;
  orderingKey?: string;
}

export interface Destination {
  id: string;
  name: string;
  tenantId: string;
}

export function toEvent(
  typePrefix: string,
  source: Destination,
  { type, data, identity, orderingKey }: Arrival,
): NewEvent & { sourceId: string } {
  return {
    tenantId: source.tenantId,
    sourceId: source.id,
    type: eventTypeUnder(typePrefix, type),
    data: new RawJson(data),
    // A digest fits the column whatever the sender's id is like, and two sources never share one.
    idempotencyKey: identity && digest([source.id, ...identity]),
    orderingKey: orderingKey && (/^[ -~]{1,256}$/.test(orderingKey) ? orderingKey : digest([orderingKey])),
  };
}

/** A sender's retry need not have the same content: Stripe's counts the webhooks that are still pending. */
export function receiptFor(result: Outcome): Receipt {
  return result.outcome === "conflict" ? { id: result.id, duplicate: true } : toReceipt(result);
}

function eventTypeUnder(prefix: string, given = ""): string {
  const parts = given
    .slice(0, maxTypeLength)
    .split(".")
    .map((part) => part.trim().replace(/[^\w:/-]+/g, "_"));
  const type = parts.filter(Boolean).join(".") || "received";
  return `${prefix}.${type}`.slice(0, maxTypeLength).replace(/\.$/, "");
}

function digest(parts: string[]): string {
  return hash("sha256", JSON.stringify(parts), "base64url");
}
