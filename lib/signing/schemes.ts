import { createHmac, randomUUID } from "node:crypto";

export const legacySchemeNames = ["timestamped", "github", "nonce", "stripe"] as const;
export type LegacySchemeName = (typeof legacySchemeNames)[number];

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

const schemes: Record<LegacySchemeName, Scheme> = {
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
  const { headers, preamble, encoding, signatureHeader, signatureFormat } = schemes[scheme];
  const dated = (template: string) => template.replace("{timestamp}", fieldValues.timestamp(message));
  const signature = createHmac("sha256", secret).update(dated(preamble)).update(message.body).digest(encoding);
  return [
    ...Object.entries(headers).map(([name, field]): [string, string] => [name, fieldValues[field](message)]),
    [headerName ?? signatureHeader, dated(signatureFormat).replace("{signature}", signature)],
  ];
}
