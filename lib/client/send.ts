import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "../db/errors.ts";
import type { Reply } from "./reply.ts";
import type { ApiRequest } from "./request.ts";

export interface Transport {
  url: string;
  headers: Record<string, string>;
  maxRetries: number;
  timeoutSeconds: number;
}

/** These say that the request was not acted on. */
const neverConnected = new Set<string | undefined>(["ECONNREFUSED", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"]);
const tooManyRequests = 429;

const firstPauseMs = 250;
const longestPauseMs = 8000;
/** The API's rate limit is by the minute. */
const longestRetryAfterSeconds = 60;

/** A request that may have been acted on is sent again only if it is `repeatable`. */
export async function send(transport: Transport, request: ApiRequest, repeatable: boolean): Promise<Reply> {
  for (let retries = 0; ; retries++) {
    const isLast = retries >= transport.maxRetries;
    let retryAfterSeconds = 0;
    try {
      const reply = await sendOnce(transport, request);
      if (isLast || !(reply.status === tooManyRequests || (repeatable && reply.status >= 500))) return reply;
      retryAfterSeconds = Math.min(Number(reply.retryAfter) || 0, longestRetryAfterSeconds);
    } catch (error) {
      const code = errorCode((error as Error).cause) ?? (error as Error).name;
      if (isLast || !(repeatable || neverConnected.has(code))) {
        throw Object.assign(new Error(`Hookwell at ${transport.url} did not answer (${code}).`), { code });
      }
    }
    const backOffMs = Math.min(firstPauseMs * 2 ** retries, longestPauseMs) * (0.5 + Math.random() / 2);
    await sleep(Math.max(backOffMs, retryAfterSeconds * 1000));
  }
}

async function sendOnce({ url, headers, timeoutSeconds }: Transport, { method, path, body }: ApiRequest) {
  const response = await fetch(url + path, {
    method,
    headers,
    body,
    // A redirect would turn a POST into a GET, whose success would pass for the POST's.
    redirect: "manual",
    cache: "no-store",
    signal: AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000)),
  });
  return { status: response.status, retryAfter: response.headers.get("retry-after"), text: await response.text() };
}
