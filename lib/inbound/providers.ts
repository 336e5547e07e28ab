import { createSecretKey, hash } from "node:crypto";
import type { ExactValue } from "../json/exact.ts";
import { createClaimReader, includesSafely } from "../signing/schemes.ts";
import { prefixes, signingKeyOf } from "../signing/secret.ts";
import { isAmbiguous, preambleOf, signatureOf } from "../signing/sign.ts";
import { verifyWebhook, WebhookVerificationError } from "../signing/verify.ts";
import type { Arrival } from "./arrival.ts";
import { textAt } from "./payload.ts";

export const schemeNames = ["standard", "github", "stripe", "slack", "shopify", "token"] as const;
export type SchemeName = (typeof schemeNames)[number];

export interface Received {
  header(name: string): string | undefined;
  query(name: string): string | undefined;
  body: Uint8Array;
}

/** The time in Unix seconds, if the scheme signs one. */
type Verdict = "missing_signature" | "invalid_signature" | { timestamp?: number };

export type Verifier = (request: Received) => Verdict;

interface Provider {
  /** Where the proof travels, for whoever reads a rejection. */
  proof: string;
  createVerifier(secrets: string[]): Verifier;
  /** Called only for a verified request. */
  identify(request: Received, payload: ExactValue): Pick<Arrival, "type" | "identity">;
}

export const providers: Record<SchemeName, Provider> = {
  standard: {
    proof: "the webhook-id, webhook-timestamp and webhook-signature headers, or their svix- forms",
    createVerifier: createStandardVerifier,
    identify: (request, payload) => ({
      type: typeIn(payload),
      identity: signedIdentity(request, standardHeader(request, "id")),
    }),
  },
  github: {
    proof: "the X-Hub-Signature-256 header",
    createVerifier: hmacVerifier("github", "X-Hub-Signature-256"),
    identify: (request) => byUnsignedHeaders(request, "x-github-event", request.header("x-github-delivery")),
  },
  stripe: {
    proof: "the Stripe-Signature header",
    createVerifier: hmacVerifier("stripe"),
    identify: (request, payload) => ({
      type: textAt(payload, "type"),
      identity: signedIdentity(request, textAt(payload, "id")),
    }),
  },
  slack: {
    proof: "the X-Slack-Signature and X-Slack-Request-Timestamp headers",
    createVerifier: hmacVerifier("slack"),
    identify: (request, payload) => ({
      type: textAt(payload.get("event"), "type") ?? (payload.get("command") ? "command" : textAt(payload, "type")),
      identity: signedIdentity(request, textAt(payload, "event_id"), request.header("x-slack-request-timestamp")),
    }),
  },
  shopify: {
    proof: "the X-Shopify-Hmac-Sha256 header",
    createVerifier: hmacVerifier("shopify"),
    identify(request) {
      const id = request.header("x-shopify-event-id") ?? request.header("x-shopify-webhook-id");
      return byUnsignedHeaders(request, "x-shopify-topic", id);
    },
  },
  token: {
    proof: "the token, as Authorization: Bearer, in X-Webhook-Token or as ?token=",
    createVerifier: createTokenVerifier,
    identify({ header }, payload) {
      // Not the body's `id`, which is as often a record's as an event's.
      const id = header("idempotency-key") || header("webhook-id");
      return { type: header("x-event-type") || typeIn(payload), identity: id ? [id] : undefined };
    },
  },
};

function typeIn(payload: ExactValue): string | undefined {
  return textAt(payload, "type") ?? textAt(payload, "event_type") ?? textAt(payload, "event");
}

/** With no id, what was signed stands for one. */
function signedIdentity({ body }: Received, id: string | undefined, timestamp = ""): string[] {
  return id ? [id] : [timestamp, sha256(body)];
}

/**
 * Whoever has seen one request can send it again under another's id. With the body in the key, that cannot make the
 * genuine request look like a duplicate. The body alone would not do: two real events can have the same one.
 */
function byUnsignedHeaders({ header, body }: Received, typeHeader: string, id = "") {
  const type = header(typeHeader);
  return { type, identity: [id, type ?? "", sha256(body)] };
}

function hmacVerifier(...scheme: Parameters<typeof createClaimReader>): Provider["createVerifier"] {
  const readClaim = createClaimReader(...scheme);
  return (secrets) => {
    const keys = secrets.map((secret) => createSecretKey(secret, "utf8"));
    return ({ header, body }) => {
      const claim = readClaim(header);
      if (!claim) return "missing_signature";
      return keys.some((key) => claim.isSignedWith(key, body)) ? claim : "invalid_signature";
    };
  };
}

function standardHeader({ header }: Received, name: string): string | undefined {
  return header(`webhook-${name}`) ?? header(`svix-${name}`);
}

function createStandardVerifier(secrets: string[]): Verifier {
  const publicKeys = secrets.filter((secret) => secret.startsWith(prefixes.publicKey));
  const keys = secrets.filter((secret) => !publicKeys.includes(secret)).map(signingKeyOf);
  return (request) => {
    const [id, time, signature] = ["id", "timestamp", "signature"].map((name) => standardHeader(request, name));
    if (!id || !time || !signature) return "missing_signature";
    const { body } = request;
    const timestamp = Number(time);
    const headers = { "webhook-id": id, "webhook-timestamp": time, "webhook-signature": signature };
    const isSigned =
      keys.some((key) => includesSafely(signature.split(" "), signatureOf(key, preambleOf(id, timestamp), body))) ||
      (publicKeys.length > 0 && passes(() => verifyWebhook({ body, headers }, publicKeys, anyTime)));
    return isSigned && !isAmbiguous(id, timestamp) ? { timestamp } : "invalid_signature";
  };
}

/** The time is checked after the signature, in one place for every scheme. */
const anyTime = { toleranceSeconds: Number.POSITIVE_INFINITY };

function passes(verify: () => unknown): boolean {
  try {
    return Boolean(verify());
  } catch (error) {
    if (error instanceof WebhookVerificationError) return false;
    throw error;
  }
}

/** Compares digests, so that the time taken does not tell the token's length. */
function createTokenVerifier(secrets: string[]): Verifier {
  const digests = secrets.map(sha256);
  return ({ header, query }) => {
    const bearer = /^bearer +(.+)$/i.exec(header("authorization") ?? "")?.[1];
    // A base64 token that is pasted into a URL has its plus signs read as spaces.
    const token = header("x-webhook-token") ?? bearer ?? query("token")?.replaceAll(" ", "+");
    if (!token) return "missing_signature";
    return includesSafely(digests, sha256(token)) ? {} : "invalid_signature";
  };
}

function sha256(content: string | Uint8Array): string {
  return hash("sha256", content, "base64url");
}
