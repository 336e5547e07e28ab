import { type KeyObject, verify } from "node:crypto";
import { includesSafely } from "./schemes.ts";
import { parseSecret, prefixes, signingKeyOf, verifyingKeyOf } from "./secret.ts";
import { isAmbiguous, preambleOf, signatureOf } from "./sign.ts";

const defaultToleranceSeconds = 300;

/** Each Ed25519 check hashes the whole body, so a stranger must not choose how many there are. */
const maxSignatures = 32;

export interface VerifyOptions {
  /** How far the timestamp may be from now, either way. Five minutes by default. */
  toleranceSeconds?: number;
  now?: Date;
}

export interface WebhookParts {
  /** Exactly as received. A body that was parsed and serialised again does not verify. */
  body: string | Uint8Array;
  headers: Headers | Record<string, string | string[] | undefined>;
}

export interface VerifiedWebhook {
  /** The same on every attempt: deduplicate by it. */
  id: string;
  timestamp: Date;
  /** Left as text, since `JSON.parse` rounds large numbers. */
  body: string;
}

/** The request is not a genuine, recent webhook. A mistake in the receiver's own set-up is a `TypeError`. */
export class WebhookVerificationError extends Error {
  override readonly name = "WebhookVerificationError";

  constructor(
    readonly code: "missing_header" | "invalid_timestamp" | "invalid_signature",
    message: string,
  ) {
    super(message);
  }
}

/**
 * Verifies a Web `Request`, and consumes its body.
 *
 * @example
 * const { id, body } = await verifyRequest(request, process.env.WEBHOOK_SECRET);
 */
export async function verifyRequest(
  request: Request,
  secrets: string | string[],
  options?: VerifyOptions,
): Promise<VerifiedWebhook> {
  return verifyWebhook(
    { body: new Uint8Array(await request.arrayBuffer()), headers: request.headers },
    secrets,
    options,
  );
}

/**
 * Verifies a webhook against `whsec_` secrets and `whpk_` public keys, any one of which is enough.
 *
 * @example
 * const { id, body } = verifyWebhook({ body: rawBody, headers: req.headers }, [newSecret, oldSecret]);
 */
export function verifyWebhook(
  { body, headers }: WebhookParts,
  secrets: string | string[],
  { toleranceSeconds = defaultToleranceSeconds, now = new Date() }: VerifyOptions = {},
): VerifiedWebhook {
  const keys = [secrets].flat().filter(Boolean).map(readKey);
  if (keys.length === 0) throw new TypeError("Verifying needs a whsec_ secret or a whpk_ public key, and got none.");
  if (typeof body !== "string" && !ArrayBuffer.isView(body)) {
    throw new TypeError(
      "The body must be the raw text or bytes of the request. Verify it before any JSON parser runs.",
    );
  }

  const id = requiredHeader(headers, "webhook-id");
  const timestamp = Number(requiredHeader(headers, "webhook-timestamp"));
  const signatures = requiredHeader(headers, "webhook-signature").split(" ", maxSignatures);

  const isRecent = Number.isInteger(timestamp) && Math.abs(now.getTime() / 1000 - timestamp) <= toleranceSeconds;
  if (!isRecent) {
    const message = `The webhook-timestamp header is not within ${toleranceSeconds} seconds of this machine's clock.`;
    throw new WebhookVerificationError("invalid_timestamp", message);
  }

  const bytes = Buffer.from(body);
  const isSigned = keys.some((key) => isSignedWith(key, signatures, preambleOf(id, timestamp), bytes));
  if (!isSigned || isAmbiguous(id, timestamp)) {
    const message = "No signature matches. Check the secret, and that the body is exactly as it was received.";
    throw new WebhookVerificationError("invalid_signature", message);
  }
  return { id, timestamp: new Date(timestamp * 1000), body: bytes.toString() };
}

function readKey(text: string): KeyObject {
  if (text.trim().startsWith(prefixes.publicKey)) return verifyingKeyOf(text.trim());
  const parsed = parseSecret(text);
  if ("error" in parsed) throw new TypeError(parsed.error);
  if (parsed.kind === "v1a") throw new TypeError("A whsk_ key is the sender's. Verify with its whpk_ public key.");
  return signingKeyOf(parsed.secret);
}

function isSignedWith(key: KeyObject, signatures: string[], preamble: string, body: Buffer): boolean {
  if (key.type === "secret") return includesSafely(signatures, signatureOf(key, preamble, body));
  const content = Buffer.concat([Buffer.from(preamble), body]);
  return signatures
    .filter((signature) => signature.startsWith("v1a,"))
    .some((signature) => verify(null, content, key, Buffer.from(signature.slice("v1a,".length), "base64")));
}

function requiredHeader(headers: WebhookParts["headers"], name: string): string {
  const entries = Symbol.iterator in headers ? [...(headers as Headers)] : Object.entries(headers);
  const value = [entries.find(([key]) => key.toLowerCase() === name)?.[1]].flat().join(" ");
  if (!value) throw new WebhookVerificationError("missing_header", `The ${name} header is missing.`);
  return value;
}
