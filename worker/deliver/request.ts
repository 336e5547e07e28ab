import type { EndpointRow } from "../../lib/db/schema/endpoints.ts";
import { type Exchange, unsentExchange } from "../../lib/egress/exchange.ts";
import type { Sender } from "../../lib/egress/sender.ts";
import type { unseal } from "../../lib/endpoints/sealed.ts";
import { envelopeBytes } from "../../lib/routing/envelope.ts";
import { legacyHeaders } from "../../lib/signing/schemes.ts";
import { fingerprint } from "../../lib/signing/secret.ts";
import { createSigner } from "../../lib/signing/sign.ts";
import { version } from "../../lib/version.ts";
import type { Mailbox } from "./mailbox.ts";
import type { Claim } from "./sql/claim.ts";

/** What is recorded of a request. Its parts are joined only as it is written, so that few objects wait for the tick. */
interface SentRequest {
  url: string | null;
  secretFingerprints: string;
  timestamp: number;
  signature: string;
  /** The headers that are not Standard Webhooks', each after a line break. */
  otherLines: string;
}

export interface Result {
  claim: Claim;
  exchange: Exchange;
  /** Null for an attempt that another worker made, or may have. */
  request: SentRequest | null;
  /** By `performance.now()`. */
  finishedAt: number;
}

/** Signs and sends one attempt. Never rejects. `extraHeaders` are names and values in turn, and are not recorded. */
export type Requester = (claim: Claim, extraHeaders?: string[]) => Promise<Result>;

export interface Transports {
  sender: Sender;
  mailbox: Mailbox;
}

type OpenedEndpoint = Omit<EndpointRow, "secrets"> & ReturnType<typeof unseal> & { secrets: string[] };
type Header = [name: string, value: string];

const shownLines = (headers: Header[]) => headers.map(([name, value]) => `\n${name}: ${value}`).join("");
const maskedLines = (headers: Header[]) => shownLines(headers.map(([name]) => [name, "[hidden]"]));

/** Does once whatever is the same for every request to this version of the endpoint. */
export function createRequester(transports: Transports, endpoint: OpenedEndpoint): Requester {
  const { url, legacyScheme, legacySecret } = endpoint;
  const custom = Object.entries(endpoint.headers);
  const send = transportTo(endpoint, transports);
  const sign = createSigner(endpoint.secrets);
  const secretFingerprints = endpoint.secrets.map(fingerprint).join(" ");
  const legacy =
    legacyScheme && legacySecret
      ? { scheme: legacyScheme, secret: legacySecret, headerName: endpoint.legacyHeaderName ?? undefined }
      : null;

  const standard: Header[] = [["content-type", "application/json"]];
  if (!custom.some(([name]) => name.toLowerCase() === "user-agent"))
    standard.push(["user-agent", `Hookwell/${version}`]);
  const fixedHeaders = [...standard, ...custom].flat();
  const fixedLines = shownLines(standard) + maskedLines(custom);

  return (claim, extraHeaders) => {
    const { eventId, number } = claim;
    const body = claim.isWholeBody ? claim.content : envelopeBytes(claim, claim.content);
    const timestamp = Math.floor(Date.now() / 1000);
    const signature = sign(eventId, timestamp, body);
    // biome-ignore format: a header a line
    const headers = [
      "webhook-id", eventId,
      "webhook-timestamp", `${timestamp}`,
      "webhook-signature", signature,
      "webhook-attempt", `${number}`,
    ].concat(fixedHeaders);
    let otherLines = fixedLines;

    if (extraHeaders) headers.push(...extraHeaders);
    if (legacy) {
      // Masked, since a legacy signature may cover no timestamp and then stays valid for ever.
      const added = legacyHeaders(legacy, { ...claim, timestamp, body });
      headers.push(...added.flat());
      otherLines += maskedLines(added);
    }

    const request = { url, secretFingerprints, timestamp, signature, otherLines };
    return send(claim, headers, body).then(resultOf(claim, request));
  };
}

/** A function of its own, or the closure would keep the body and the headers alive for as long as the request lasts. */
function resultOf(claim: Claim, request: SentRequest) {
  return (exchange: Exchange): Result => ({ claim, exchange, request, finishedAt: performance.now() });
}

/** As `name: value` lines. */
export function recordedHeaders({ claim, request }: Result): string | null {
  return (
    request &&
    `webhook-id: ${claim.eventId}\nwebhook-timestamp: ${request.timestamp}\nwebhook-signature: ${request.signature}\nwebhook-attempt: ${claim.number}${request.otherLines}`
  );
}

function transportTo(endpoint: OpenedEndpoint, { sender, mailbox }: Transports) {
  const { url, internalAllowlist: allowlist, tls, headers: custom, secrets, legacySecret } = endpoint;
  const target =
    url !== null &&
    sender.target({
      url,
      allowlist,
      tls,
      timeoutMs: endpoint.timeoutSeconds * 1000,
      secrets: [...Object.values(custom), ...secrets, ...(legacySecret ? [legacySecret] : [])],
    });
  return (claim: Claim, headers: string[], body: Buffer) =>
    target
      ? sender.send(target, { headers, body, freshConnection: claim.needsFreshConnection })
      : mailbox.send(endpoint, claim, headers, body.toString());
}

/** The result of an attempt that was claimed before, and whose outcome nobody recorded. */
export function cutOff(claim: Claim): Result {
  return { claim, exchange: unsentExchange("interrupted"), request: null, finishedAt: performance.now() };
}
