import { setTimeout as sleep } from "node:timers/promises";
import { SetupError } from "../../lib/problem.ts";
import { readSettings } from "../../lib/settings.ts";
import { localUrl } from "../http.ts";
import { stopRequested } from "../lifetime.ts";
import { findDatabase, recordedAddress } from "../private-instance.ts";
import { type CallApi, tenantApi } from "../tenant-api.ts";
import { startVerifyingReceiver } from "../verifying-receiver.ts";

const patienceSeconds = 30;
const pollMs = 50;

interface Attempt {
  httpStatus: number | null;
  errorCode: string | null;
  durationMs: number | null;
}

export async function run(): Promise<void> {
  await findDatabase();
  const settings = readSettings();
  if (!settings.adminApiKey) throw new SetupError("Set WEBHOOKS_ADMIN_API_KEY, to the same value as for the server.");
  const call = tenantApi(recordedAddress() ?? localUrl(settings), settings.adminApiKey, "default");

  const receiver = await startVerifyingReceiver();
  console.log(`1. Started a receiver on ${receiver.url}`);
  const interrupted = stopRequested().then(() => Promise.reject(new SetupError("Interrupted.")));
  const endpoint = await call<{ id: string }>("POST", "/endpoints", {
    name: "hookwell try",
    url: receiver.url,
    secret: receiver.secret,
    internalAllowlist: ["127.0.0.1"],
    retrySchedule: [],
  });
  try {
    console.log(`2. Created endpoint ${endpoint.id}, with 127.0.0.1 on its allowlist`);
    // Addressed to this endpoint alone, so that no real subscriber is sent it.
    const event = await call<{ id: string }>("POST", "/events", {
      type: "greeting.sent",
      data: { message: "Hello from Hookwell" },
      endpointId: endpoint.id,
    });
    console.log(`3. Published event ${event.id}`);
    const attempt = await Promise.race([finishedAttempt(call, event.id), interrupted]);
    const [request] = receiver.verified;
    if (!request) throw new SetupError(`The delivery failed: ${attempt.httpStatus ?? attempt.errorCode}.`);
    console.log(`4. Received it, and verified its signature with the standardwebhooks library:\n\n${request}\n`);
    console.log(`5. Hookwell recorded the delivery: HTTP ${attempt.httpStatus} in ${attempt.durationMs} ms`);
  } finally {
    await call("DELETE", `/endpoints/${endpoint.id}`);
  }
  console.log("6. Deleted the endpoint");
}

async function finishedAttempt(call: CallApi, eventId: string): Promise<Attempt> {
  const deadline = Date.now() + patienceSeconds * 1000;
  while (Date.now() < deadline) {
    const [attempt] = (await call<{ data: Attempt[] }>("GET", `/attempts?eventId=${eventId}`)).data;
    if (attempt?.httpStatus || attempt?.errorCode) return attempt;
    await sleep(pollMs);
  }
  throw new SetupError(`Nothing was sent within ${patienceSeconds} s. Is "hookwell worker" running?`);
}
