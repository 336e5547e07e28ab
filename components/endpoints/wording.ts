import type { Endpoint } from "@/lib/endpoints/resource.ts";
import type { StatusName } from "../ui/badge.tsx";

export function nameOf({ id, name, url }: Pick<Endpoint, "id" | "name" | "url">): string {
  return name || url?.replace(/^https?:\/\//, "") || id;
}

/** For a record that belongs to an endpoint. */
export function nameEndpoint(record: { endpointId: string; endpointName: string | null; endpointUrl: string | null }) {
  return nameOf({ id: record.endpointId, name: record.endpointName, url: record.endpointUrl });
}

/** The one word that matters most about an endpoint now. */
export function conditionOf(endpoint: Endpoint) {
  if (endpoint.status !== "active") return endpoint.status;
  if (endpoint.lacksSecret) return "lacks_secret" satisfies StatusName;
  if (endpoint.health !== "healthy") return endpoint.health;
  if (endpoint.throttledUntil) return "throttled";
  return endpoint.lastError ? "failing" : "healthy";
}

export const secondsPer = { d: 86_400, h: 3600, m: 60, s: 1 };

/** In the largest unit that loses nothing, since a form sends this text back. */
export function formatSeconds(seconds: number): string {
  const [unit, size] = Object.entries(secondsPer).find(([, size]) => seconds > 0 && seconds % size === 0) ?? ["s", 1];
  return `${seconds / size}${unit}`;
}

export const orderings = {
  none: { label: "None", hint: "The fastest. Deliveries may arrive in any order." },
  key: { label: "By ordering key", hint: "In order within each key; different keys run side by side." },
  endpoint: { label: "Whole endpoint", hint: "One at a time. A failing delivery holds up the rest." },
};

export const bodyFormats = {
  envelope: { label: "Envelope", hint: "The event's id, type and timestamp around its data." },
  data: { label: "Data only", hint: "For receivers that were written for another sender." },
};

export const legacySchemes = {
  timestamped: { label: "Timestamped", hint: "X-Webhook-Signature, over the timestamp and the body." },
  github: { label: "GitHub style", hint: "sha256=…, over the body alone." },
  nonce: { label: "Nonce", hint: "Over the body alone, beside a single-use X-Webhook-Nonce." },
  stripe: { label: "Stripe style", hint: "Stripe-Signature: t=…,v1=…" },
};

export const signatureKinds = { v1: "HMAC-SHA256 (v1)", v1a: "Ed25519 (v1a)" };
