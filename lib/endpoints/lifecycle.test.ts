import { expect, it } from "vitest";
import { listAuditEntries } from "../audit/list.ts";
import { operation } from "../operation.ts";
import { listSubscriptions } from "../subscriptions/read.ts";
import { addIdleEndpoint, routeAll } from "../testing/history.ts";
import { createTestInstance, eventually } from "../testing/instance.ts";
import { addEndpoint, addReceiver, emit, untilStatuses } from "../testing/traffic.ts";
import { cancelBacklogThen } from "./backlog.ts";
import { deleteEndpoint } from "./delete.ts";
import { pauseEndpoint, resumeEndpoint } from "./pause.ts";
import { getEndpoint } from "./read.ts";
import { updateEndpoint } from "./update.ts";

async function pausedWithBacklog(count, fields = {}) {
  const hookwell = await createTestInstance();
  const receiver = await addReceiver(hookwell, fields);
  await hookwell.call(pauseEndpoint, receiver.ref);
  await hookwell.startWorker();
  await emit(hookwell.sql, { count });
  await untilStatuses(hookwell, { pending: count });
  return { hookwell, receiver, call: hookwell.call, ref: receiver.ref };
}

it("sends a paused endpoint's backlog on resume, in the order chosen meanwhile", async () => {
  const { hookwell, receiver, call, ref } = await pausedWithBacklog(5);
  await call(updateEndpoint, { ...ref, ordering: "endpoint" });
  expect(await hookwell.sql`select count(due_at)::int from webhooks.queue`).toEqual([{ count: 1 }]);
  expect(receiver.requests).toEqual([]);

  expect((await call(resumeEndpoint, ref)).status).toBe("active");
  await untilStatuses(hookwell, { delivered: 5 });
  expect(receiver.requests.map(({ data }) => data.n)).toEqual([0, 1, 2, 3, 4]);
});

it("cancels a backlog of several batches on resume, and sends what comes later", async () => {
  const { hookwell, receiver, call, ref } = await pausedWithBacklog(4100);
  await call(resumeEndpoint, { ...ref, backlog: "cancel" });
  await emit(hookwell.sql, { from: 9999 });
  await untilStatuses(hookwell, { cancelled: 4100, delivered: 1 });
  expect(receiver.requests.map(({ data }) => data.n)).toEqual([9999]);
  const { data } = await call(listAuditEntries, { action: "endpoint.resume" });
  expect(data).toMatchObject([{ details: { backlog: "cancel", cancelled: 4100 } }]);
});

it("deletes an endpoint with its backlog, subscriptions and credentials, and frees its URL", async () => {
  const { hookwell, receiver, call, ref } = await pausedWithBacklog(3, { headers: { "X-Token": "hunter2" } });
  await call(deleteEndpoint, ref);
  await untilStatuses(hookwell, { cancelled: 3 });
  await expect(call(deleteEndpoint, ref)).rejects.toMatchObject({ code: "not_found" });
  expect((await call(listSubscriptions)).data).toEqual([]);
  expect(await hookwell.sql`select from webhooks.endpoint_secret`).toHaveLength(0);
  expect(await hookwell.sql`select from webhooks.endpoint where encrypted_headers is not null`).toHaveLength(0);
  await addEndpoint(hookwell, { url: receiver.endpoint.url });
});

it("says why an endpoint is unhealthy, and starts afresh at a new URL", async () => {
  const hookwell = await createTestInstance({ WEBHOOKS_COOL_DOWN_SECONDS: "600" });
  const { call } = hookwell;
  const respond = ({ path }) => (path === "/mended" ? 204 : 503);
  const { ref, url } = await addReceiver(hookwell, { respond, retrySchedule: [3600] });
  await hookwell.startWorker();
  await emit(hookwell.sql, { count: 10 });
  await untilStatuses(hookwell, { retrying: 10 });

  const failing = await call(getEndpoint, ref);
  expect(failing).toMatchObject({
    health: "unhealthy",
    consecutiveFailures: 10,
    failingSince: expect.any(String),
    lastError: { code: "http_status", httpStatus: 503, explanation: expect.stringContaining("answered 503") },
  });
  expect(Date.parse(failing.nextProbeAt) - Date.parse(failing.lastError.at)).toBe(600_000);

  const mended = await call(updateEndpoint, { ...ref, url: `${url}/mended` });
  expect(mended).toMatchObject({ health: "healthy", lastError: null, nextProbeAt: null });
  await untilStatuses(hookwell, { delivered: 10 });
});

it("shows a throttle until it ends, and re-enables a disabled endpoint", async () => {
  const hookwell = await createTestInstance();
  const { call, sql } = hookwell;
  const receiver = await addReceiver(hookwell, {
    respond: (_, response) => void response.writeHead(429, { "retry-after": "3000" }).end(),
  });
  const until = (expected) =>
    eventually(async () => expect(await call(getEndpoint, receiver.ref)).toMatchObject(expected));
  await hookwell.startWorker();
  await emit(sql);
  await until({ throttledUntil: expect.any(String), health: "healthy" });

  receiver.respond = () => 410;
  await call(resumeEndpoint, receiver.ref);
  await until({ throttledUntil: null, status: "disabled", disabledReason: "gone" });

  receiver.respond = () => 204;
  await sql`update webhooks.endpoint set collecting = false`;
  expect(await call(resumeEndpoint, receiver.ref)).toMatchObject({ disabledReason: null, collecting: true });
  await untilStatuses(hookwell, { delivered: 1 });
});

it("lets nothing through to an ordered endpoint between the batches that cancel its backlog", async () => {
  const hookwell = await createTestInstance();
  const { id: endpointId } = await addIdleEndpoint(hookwell, { ordering: "endpoint" });
  await emit(hookwell.sql, { count: 2010 });
  await routeAll(hookwell);
  const due = () => hookwell.sql`select delivery_id from webhooks.queue where due_at is not null`;
  const head = await due();

  // Seen from another connection, as a worker would between two batches.
  const cancelBacklog = operation({
    ...deleteEndpoint,
    run: (context, ref) => cancelBacklogThen(context, ref, due),
  });
  expect(await hookwell.call(cancelBacklog, { tenantId: "default", endpointId })).toEqual(head);
});
