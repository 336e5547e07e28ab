import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../../lib/client/client.ts";
import { errorCode } from "../../lib/db/errors.ts";
import { isProblem, SetupError } from "../../lib/problem.ts";
import type { PulledMessage } from "../../lib/pull/pull.ts";
import { type ApiOptions, isUnanswered, withApi } from "../api.ts";
import { stopRequested } from "../lifetime.ts";

interface ListenOptions extends ApiOptions {
  forwardTo?: string;
  events: string[];
  secret?: string;
}

interface EndpointRef {
  tenantId: string;
  endpointId: string;
}

const forwardTimeoutMs = 25_000;
const reconnectMs = 1000;

/** Outlasts the forwarding of one pull, and is how long a listener that was killed leaves its endpoint behind. */
const deleteAfterIdleSeconds = 600;

/** A pull whose connection broke may still take a delivery, which should come back without a long wait. */
const promptRedelivery = { timeoutSeconds: 3, retrySchedule: [0, 0, 1, 5, 30, 300] };

export function run(options: ListenOptions): Promise<void> {
  const target = options.forwardTo === undefined ? undefined : parseTarget(options.forwardTo.trim());
  const eventTypes = options.events.flatMap((list) => list.split(/[\s,]+/)).filter(Boolean);
  return withApi(options, async (client) => {
    const stopped = stopRequested().then(() => "stopped");
    for (;;) {
      const { id, secret } = await client.createEndpoint({
        tenantId: options.tenant,
        name: "hookwell listen",
        kind: "pull",
        eventTypes,
        deleteAfterIdleSeconds,
        ...promptRedelivery,
        secret: options.secret,
        returnSecret: true,
      });
      const ref = { tenantId: options.tenant, endpointId: id };
      console.log(`Listening for ${eventTypes.join(", ")} in tenant ${ref.tenantId}. Ctrl-C stops it.`);
      console.log(`Signing secret: ${secret}\n`);
      if ((await Promise.race([stopped, relayUntilDeleted(client, ref, target)])) === "stopped") {
        return client.deleteEndpoint(ref);
      }
      console.error("The endpoint was deleted, so a new one takes its place.");
    }
  });
}

/** Takes a URL, or as little of one as a port. */
function parseTarget(text: string): URL {
  const withHost = text.replace(/^:?(?=\d+(\/|$))/, "localhost:");
  const url = URL.parse(withHost.includes("://") ? withHost : `http://${withHost}`);
  if (url && /^https?:$/.test(url.protocol) && !url.username) return url;
  throw new SetupError("--forward-to must be a port, or a URL such as http://localhost:4000/hook.");
}

async function relayUntilDeleted(client: Client, ref: EndpointRef, target: URL | undefined): Promise<void> {
  for (let isConnected = true; ; ) {
    try {
      const { data: messages } = await client.pullDeliveries({ ...ref, waitSeconds: isConnected ? 20 : 1 });
      if (!isConnected) console.error("Reconnected.");
      isConnected = true;
      if (messages.length === 0) continue;
      // Acknowledged whatever the handler answers: one that is half written must not raise the operator's alerts.
      const answers = messages.map(({ deliveryId, attempt }) => ({ deliveryId, attempt }));
      await client.acknowledgeDeliveries({ ...ref, messages: answers });
      for (const message of messages) console.log(await relay(message, target));
    } catch (error) {
      if (isProblem(error) && error.code === "not_found") return;
      if (!isUnanswered(error) && !(isProblem(error) && error.status >= 429)) throw error;
      if (isConnected) console.error("Lost Hookwell; reconnecting. Events wait for it meanwhile.");
      isConnected = false;
      await sleep(reconnectMs);
    }
  }
}

async function relay({ headers, body }: PulledMessage, target: URL | undefined): Promise<string> {
  const line = `${new Date().toTimeString().slice(0, 8)}  ${headers["webhook-id"]}  ${JSON.parse(body).type}`;
  if (!target) return `${line}\n${body}\n`;

  const startedAt = performance.now();
  try {
    const signal = AbortSignal.timeout(forwardTimeoutMs);
    const response = await fetch(target, { method: "POST", headers, body, redirect: "manual", signal });
    await response.body?.cancel();
    return `${line}  ${response.status} in ${Math.round(performance.now() - startedAt)} ms`;
  } catch (error) {
    const { cause, message } = error as Error;
    return `${line}  no answer from ${target.host} (${errorCode(cause) ?? message})`;
  }
}
