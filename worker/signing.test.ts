import { createHmac } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { expect, test, vi } from "vitest";
import { listSecrets } from "../lib/secrets/read.ts";
import { revokeSecret } from "../lib/secrets/revoke.ts";
import { rotateSecret } from "../lib/secrets/rotate.ts";
import { generateSecret } from "../lib/signing/secret.ts";
import { eventually, startHookwell } from "../lib/testing/instance.ts";
import { addReceiver, emit, storedAttempts, untilIdle, untilStatuses } from "../lib/testing/traffic.ts";

function verifies(secret, { body, headers }) {
  try {
    return Boolean(new Webhook(secret).verify(body, headers));
  } catch {
    return false;
  }
}

async function nextRequest(hookwell, receiver) {
  const [id] = await emit(hookwell.sql);
  await eventually(() => expect(receiver.requests.at(-1)?.id).toBe(id));
  return receiver.requests.at(-1);
}

test("a rotation signs with both secrets for a day, and one without overlap never does", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell);
  const secrets = [receiver.endpoint.secret];
  const rotate = async (fields) =>
    secrets.push((await hookwell.call(rotateSecret, { ...receiver.ref, returnSecret: true, ...fields })).secret);
  const accepted = async () => {
    const request = await nextRequest(hookwell, receiver);
    return secrets.map((secret) => verifies(secret, request));
  };

  await rotate();
  expect(await accepted()).toEqual([true, true]);
  await hookwell.advanceClock(86_401);
  expect(await accepted()).toEqual([false, true]);
  await rotate({ overlapSeconds: 0 });
  expect(await accepted()).toEqual([false, false, true]);

  await untilIdle(hookwell);
  const { data: listed } = await hookwell.call(listSecrets, receiver.ref);
  expect((await storedAttempts(hookwell))[0].secretFingerprints).toBe(
    `${listed[1].fingerprint} ${listed[2].fingerprint}`,
  );
});

test("with no usable secret, deliveries wait and the endpoint is flagged", async () => {
  const hookwell = await startHookwell({ WEBHOOKS_LOG_LEVEL: "silent" });
  const receiver = await addReceiver(hookwell);
  const { data } = await hookwell.call(listSecrets, receiver.ref);
  await hookwell.call(revokeSecret, { ...receiver.ref, secretId: data[0].id });
  await emit(hookwell.sql);
  await untilIdle(hookwell);
  expect(await hookwell.sql`select lacks_secret from webhooks.lane`).toEqual([{ lacksSecret: true }]);
  expect(await storedAttempts(hookwell)).toHaveLength(0);

  const secret = generateSecret("v1");
  vi.stubEnv("WEBHOOKS_ENDPOINT_SECRET_ORDERS", `${secret}\n`);
  await hookwell.call(rotateSecret, { ...receiver.ref, secretEnvironmentVariable: "WEBHOOKS_ENDPOINT_SECRET_ORDERS" });
  await untilStatuses(hookwell, { delivered: 1 });
  expect(verifies(secret, receiver.requests[0])).toBe(true);
  expect(await hookwell.sql`select lacks_secret from webhooks.lane`).toEqual([{ lacksSecret: false }]);
});

test("a secret copied from another endpoint's row does not open", async () => {
  const hookwell = await startHookwell({ WEBHOOKS_LOG_LEVEL: "silent" });
  const [owner, thief] = [await addReceiver(hookwell), await addReceiver(hookwell)];
  await hookwell.sql`
    update webhooks.endpoint_secret
    set encrypted_secret = (select encrypted_secret from webhooks.endpoint_secret where endpoint_id = ${owner.endpoint.id})`;
  await emit(hookwell.sql);
  await untilIdle(hookwell);
  expect([owner.requests.length, thief.requests.length]).toEqual([1, 0]);
});

test("a legacy scheme signs the bare data beside the standard headers", async () => {
  const hookwell = await startHookwell();
  const legacySignature = { scheme: "github", secret: "our-old-shared-secret", headerName: "X-Hub-Signature-256" };
  const receiver = await addReceiver(hookwell, { bodyFormat: "data", legacySignature });
  const request = await nextRequest(hookwell, receiver);

  expect(request.body).toBe('{"n" : 0}');
  expect(request.headers["x-hub-signature-256"]).toBe(
    `sha256=${createHmac("sha256", legacySignature.secret).update(request.body).digest("hex")}`,
  );
  expect(verifies(receiver.endpoint.secret, request)).toBe(true);
});

test("a receiver that echoes its credentials leaves none of them in the history", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, {
    headers: { "X-Api-Key": "canary-header-value" },
    respond: ({ headers }, response) => void response.end(`${headers["x-api-key"]} ${receiver.endpoint.secret}`),
  });
  await emit(hookwell.sql);
  await untilStatuses(hookwell, { delivered: 1 });

  const history = JSON.stringify([await storedAttempts(hookwell), await hookwell.sql`table webhooks.audit_entry`]);
  expect(history).not.toContain("canary-header-value");
  expect(history).not.toContain(receiver.endpoint.secret.slice(6));
});
