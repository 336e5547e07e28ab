import { createRateLimiter } from "../api/rate-limit.ts";
import { isOwnEvent } from "../cloudevents/own.ts";
import { httpAttributes, isCloudEvent, readCloudEvent } from "../cloudevents/read.ts";
import { mebibyte, type Receipt } from "../events/new-event.ts";
import { publishFromSource } from "../events/publish.ts";
import { RawJson, stringify } from "../json/raw.ts";
import { rethrowSafely } from "../operation.ts";
import { isProblem, notFound, Problem, type ProblemCode } from "../problem.ts";
import type { Runtime } from "../runtime.ts";
import { type Arrival, receiptFor, toEvent } from "./arrival.ts";
import { createSourceFinder, type OpenSource } from "./open-sources.ts";
import { readPayload, textAt } from "./payload.ts";
import { providers, type Received } from "./providers.ts";
import { type RejectionReason, Tally } from "./tally.ts";

const toleranceSeconds = 300;

export interface InboundRequest extends Omit<Received, "body"> {
  /** Throws a problem rather than read more. */
  readBody(maxBytes: number): Promise<Uint8Array>;
}

export interface Reply {
  status: 200 | 202;
  body?: Receipt | { challenge: string };
}

export class Rejection extends Problem {
  constructor(
    readonly reason: RejectionReason,
    code: ProblemCode,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(code, message);
  }
}

/** Turns a third party's request into an event. It answers after the commit, and throws a problem to refuse. */
export function createReceiver(runtime: Runtime): (sourceId: string, request: InboundRequest) => Promise<Reply> {
  const { db, settings } = runtime;
  const findSource = createSourceFinder(runtime);
  const secondsToWait = createRateLimiter(runtime);
  const tally = new Tally(runtime);

  async function admit(source: OpenSource, { header, query, readBody }: InboundRequest): Promise<Received> {
    if (!source.active) throw new Rejection("inactive", "forbidden", "This source is switched off.");
    const request = { header, query, body: await readBody(mebibyte) };
    const limit = source.requestsPerMinute ?? settings.inboundRequestsPerMinute;
    const wait = secondsToWait(source.id, limit);
    if (wait > 0) {
      const message = `This source is over its limit of ${limit} requests a minute.`;
      throw new Rejection("rate_limited", "rate_limited", message, wait);
    }
    verify(source, request);
    return request;
  }

  async function accept(source: OpenSource, request: Received): Promise<Reply> {
    const contentType = request.header("content-type");
    const carrier = { contentType, body: request.body, attribute: httpAttributes(request.header) };
    // No provider's signature covers the headers in which a CloudEvent's attributes can travel.
    if (source.scheme === "token" && isCloudEvent(carrier)) {
      const event = readCloudEvent(carrier);
      if (!(await isOwnEvent(db.sql, event))) return publish(source, request, event);
      tally.count(source.id, "skipped");
      return { status: 200 };
    }

    const payload = readPayload(request.body, contentType);
    const isSlack = source.scheme === "slack";
    const challenge = isSlack && textAt(payload, "type") === "url_verification" && textAt(payload, "challenge");
    if (challenge) return { status: 200, body: { challenge } };
    const { type, identity } = providers[source.scheme].identify(request, payload);
    const reply = await publish(source, request, { type, identity, data: payload.text });
    // Slack shows the user whatever a command is answered with, and calls any other status a failure.
    return isSlack ? { status: 200 } : reply;
  }

  async function publish(source: OpenSource, request: Received, arrival: Arrival): Promise<Reply> {
    const data = withHeaders(source.keepHeaders, request, arrival.data);
    const outcome = await publishFromSource(db.sql, toEvent(`inbound.${source.name}`, source, { ...arrival, data }));
    const body = receiptFor(outcome);
    tally.count(source.id, body.duplicate ? "duplicate" : "accepted");
    return { status: body.duplicate ? 200 : 202, body };
  }

  return async (sourceId, request) => {
    const source = await findSource(sourceId);
    if (!source) throw notFound("inbound URL");
    try {
      return await accept(source, await admit(source, request));
    } catch (error) {
      if (!isProblem(error)) rethrowSafely(error);
      const reason = error instanceof Rejection ? error.reason : reasonByCode[error.code];
      if (reason) tally.reject(source.id, reason, error.message, describeSender(request));
      throw error;
    }
  };
}

const reasonByCode: Partial<Record<ProblemCode, RejectionReason>> = {
  too_large: "too_large",
  rate_limited: "rate_limited",
  invalid_json: "malformed",
  invalid_input: "malformed",
};

function verify(source: OpenSource, request: Received): void {
  const verdict = source.verify(request);
  if (verdict === "missing_signature") {
    throw new Rejection(verdict, "unauthenticated", `This request lacks ${providers[source.scheme].proof}.`);
  }
  if (verdict === "invalid_signature") {
    throw new Rejection(verdict, "unauthenticated", "This request does not match the source's secret.");
  }
  const { timestamp } = verdict;
  const isRecent = timestamp === undefined || Math.abs(Date.now() / 1000 - timestamp) <= toleranceSeconds;
  if (!isRecent) throw new Rejection("stale_timestamp", "unauthenticated", "The timestamp is not within 5 minutes.");
}

function withHeaders(names: string[], { header }: Received, data: string): string {
  if (names.length === 0) return data;
  return stringify({ headers: Object.fromEntries(names.map((name) => [name, header(name)])), body: new RawJson(data) });
}

/** Never the body or another header, since a request that was refused can still hold a working credential. */
function describeSender({ header }: InboundRequest) {
  return { userAgent: header("user-agent"), contentType: header("content-type"), bytes: header("content-length") };
}
