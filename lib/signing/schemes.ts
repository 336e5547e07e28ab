import { createHmac, type KeyObject, randomUUID, timingSafeEqual } from "node:crypto";

export const legacySchemeNames = ["timestamped", "github", "nonce", "stripe"] as const;
export type LegacySchemeName = (typeof legacySchemeNames)[number];

type SchemeName = LegacySchemeName | "slack" | "shopify";

type Field = "eventId" | "eventType" | "deliveryId" | "timestamp" | "isoTimestamp" | "nonce";

/**
 * An HMAC-SHA256 scheme. It says where each field travels, with `{field}` as a placeholder, and holds no code,
 * so the entry that writes a request's headers also describes how to read them.
 */
interface Scheme {
  headers: Record<string, Field>;
  /** What is signed ahead of the body. */
  preamble: string;
  encoding: "hex" | "base64";
  signatureHeader: string;
  signatureFormat: string;
}

const schemes: Record<SchemeName, Scheme> = {
  timestamped: {
    headers: {
      "X-Webhook-Event-Id": "eventId",
      "X-Webhook-Event-Type": "eventType",
      "X-Webhook-Timestamp": "timestamp",
    },
    preamble: "{timestamp}.",
    encoding: "hex",
    signatureHeader: "X-Webhook-Signature",
    signatureFormat: "{signature}",
  },
  github: {
    headers: {},
    preamble: "",
    encoding: "hex",
    signatureHeader: "X-Webhook-Signature",
    signatureFormat: "sha256={signature}",
  },
  nonce: {
    headers: {
      "X-Webhook-ID": "eventId",
      "X-Webhook-Event": "eventType",
      "X-Webhook-Delivery": "deliveryId",
      "X-Webhook-Nonce": "nonce",
      "X-Webhook-Timestamp": "isoTimestamp",
    },
    preamble: "",
    encoding: "hex",
    signatureHeader: "X-Webhook-Signature",
    signatureFormat: "{signature}",
  },
  stripe: {
    headers: {},
    preamble: "{timestamp}.",
    encoding: "hex",
    signatureHeader: "Stripe-Signature",
    signatureFormat: "t={timestamp},v1={signature}",
  },
  slack: {
    headers: { "X-Slack-Request-Timestamp": "timestamp" },
    preamble: "v0:{timestamp}:",
    encoding: "hex",
    signatureHeader: "X-Slack-Signature",
    signatureFormat: "v0={signature}",
  },
  shopify: {
    headers: {},
    preamble: "",
    encoding: "base64",
    signatureHeader: "X-Shopify-Hmac-Sha256",
    signatureFormat: "{signature}",
  },
};

interface SchemeChoice {
  scheme: LegacySchemeName;
  /** Replaces the name of the header that carries the signature. */
  headerName?: string | null;
}

interface Message {
  eventId: string;
  eventType: string;
  deliveryId: string;
  /** Unix seconds. */
  timestamp: number;
  body: Buffer;
}

const fieldValues: Record<Field, (message: Message) => string> = {
  eventId: ({ eventId }) => eventId,
  eventType: ({ eventType }) => eventType,
  deliveryId: ({ deliveryId }) => deliveryId,
  timestamp: ({ timestamp }) => String(timestamp),
  isoTimestamp: ({ timestamp }) => new Date(timestamp * 1000).toISOString(),
  nonce: () => randomUUID(),
};

/** In lower case, the signature's header last. */
export function legacyHeaderNames({ scheme, headerName }: SchemeChoice): string[] {
  const { headers, signatureHeader } = schemes[scheme];
  return [...Object.keys(headers), headerName ?? signatureHeader].map((name) => name.toLowerCase());
}

/** The secret's own text is the key, with no decoding, as the receivers of these schemes expect. */
export function legacyHeaders(
  { scheme, secret, headerName }: SchemeChoice & { secret: string },
  message: Message,
): [string, string][] {
  const { headers, signatureHeader, signatureFormat } = schemes[scheme];
  const timestamp = fieldValues.timestamp(message);
  const signature = sign(schemes[scheme], secret, timestamp, message.body);
  return [
    ...Object.entries(headers).map(([name, field]): [string, string] => [name, fieldValues[field](message)]),
    [
      headerName ?? signatureHeader,
      signatureFormat.replace("{timestamp}", timestamp).replace("{signature}", signature),
    ],
  ];
}

function sign({ preamble, encoding }: Scheme, key: string | KeyObject, timestamp: string, body: Uint8Array): string {
  return createHmac("sha256", key).update(preamble.replace("{timestamp}", timestamp)).update(body).digest(encoding);
}

/** What a request says about its own signing. */
export interface SignatureClaim {
  /** Unix seconds, if the scheme signs a time. */
  timestamp?: number;
  isSignedWith(key: KeyObject, body: Uint8Array): boolean;
}

/** Reads the headers that the scheme's senders write. The answer is nothing if one of them is missing. */
export function createClaimReader(name: SchemeName, signatureHeader = schemes[name].signatureHeader) {
  const scheme = schemes[name];
  const isDated = scheme.preamble.includes("{timestamp}");
  const timestampHeader = Object.keys(scheme.headers).find((header) => scheme.headers[header] === "timestamp");
  const prefixOf = (placeholder: string) => scheme.signatureFormat.split(placeholder)[0]?.split(",").at(-1) ?? "";
  const prefixes = { signature: prefixOf("{signature}"), timestamp: prefixOf("{timestamp}") };

  return (header: (name: string) => string | undefined): SignatureClaim | undefined => {
    const parts = header(signatureHeader)?.split(/, */);
    if (!parts) return undefined;
    const after = (prefix: string) =>
      parts.filter((part) => part.startsWith(prefix)).map((part) => part.slice(prefix.length));
    const timestamp = isDated ? (timestampHeader ? header(timestampHeader) : after(prefixes.timestamp)[0]) : "";
    if (timestamp === undefined) return undefined;
    return {
      timestamp: isDated ? Number(timestamp) : undefined,
      isSignedWith: (key, body) => includesSafely(after(prefixes.signature), sign(scheme, key, timestamp, body)),
    };
  };
}

/** Takes the same time wherever a signature differs from the expected one. */
export function includesSafely(signatures: string[], expected: string): boolean {
  const wanted = Buffer.from(expected);
  return signatures
    .map((signature) => Buffer.from(signature))
    .some((given) => given.length === wanted.length && timingSafeEqual(given, wanted));
}
