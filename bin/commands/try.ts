import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../../lib/client/client.ts";
import { SetupError } from "../../lib/problem.ts";
import { type ApiOptions, withApi } from "../api.ts";
import { variable } from "../environment.ts";
import { stopRequested } from "../lifetime.ts";
import { startVerifyingReceiver } from "../verifying-receiver.ts";

const patienceSeconds = 30;
const pollMs = 50;

interface TryOptions extends ApiOptions {
  allow?: string[];
}

type Target = { url: string; secret?: string; internalAllowlist?: string[] };

export function run(options: TryOptions): Promise<void> {
  return withApi(options, async (client) => {
    let steps = 0;
    const say = (text: string) => console.log(`${++steps}. ${text}`);
    const tenantId = options.tenant;
    const { target, verified } = await chooseReceiver(options, say);

    const interrupted = stopRequested().then(() => Promise.reject(new SetupError("Interrupted.")));
    const { id: endpointId } = await client.createEndpoint({
      tenantId,
      name: "hookwell try",
      retrySchedule: [],
      ...target,
    });
    try {
      const allowed = target.internalAllowlist?.join(", ");
      say(`Created endpoint ${endpointId}${allowed ? `, with ${allowed} on its allowlist` : ""}`);
      // Addressed to this endpoint alone, so that no real subscriber is sent it.
      const data = { message: "Hello from Hookwell" };
      const event = await client.publishEvent({ tenantId, endpointId, type: "greeting.sent", data });
      say(`Published event ${event.id}`);
      const attempt = await Promise.race([finishedAttempt(client, tenantId, event.id), interrupted]);
      if (attempt.errorCode) throw new SetupError(`The delivery failed: ${attempt.httpStatus ?? attempt.errorCode}.`);
      for (const request of verified) {
        say(`Received it, and verified its signature with the standardwebhooks library:\n\n${request}\n`);
      }
      say(`Hookwell recorded the delivery: HTTP ${attempt.httpStatus} in ${attempt.durationMs} ms`);
    } finally {
      await client.deleteEndpoint({ tenantId, endpointId });
    }
    say("Deleted the endpoint");
  });
}

async function chooseReceiver({ allow }: TryOptions, say: (text: string) => void) {
  const givenUrl = variable("WEBHOOK_URL");
  if (givenUrl) {
    const target: Target = { url: givenUrl, secret: variable("WEBHOOK_SECRET"), internalAllowlist: allow };
    return { target, verified: [] };
  }
  const { url, secret, verified } = await startVerifyingReceiver();
  say(`Started a receiver on ${url}`);
  return { target: { url, secret, internalAllowlist: ["127.0.0.1"] }, verified };
}

async function finishedAttempt(client: Client, tenantId: string, eventId: string) {
  const deadline = Date.now() + patienceSeconds * 1000;
  while (Date.now() < deadline) {
    const [attempt] = (await client.listAttempts({ tenantId, eventId })).data;
    if (attempt?.httpStatus || attempt?.errorCode) return attempt;
    await sleep(pollMs);
  }
  throw new SetupError(`Nothing was sent within ${patienceSeconds} s. Is "hookwell worker" running?`);
}
