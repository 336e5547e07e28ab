import { expect, it } from "vitest";
import { createTestInstance } from "../testing/instance.ts";
import { addReceiver, emit, untilIdle, untilStatuses } from "../testing/traffic.ts";
import { getSending, pauseSending, resumeSending } from "./sending.ts";

it("holds every tenant's deliveries until an instance admin resumes", async () => {
  const hookwell = await createTestInstance();
  const { call, sql } = hookwell;
  const receivers = [await addReceiver(hookwell), await addReceiver(hookwell, { tenantId: "acme" })];
  const paused = await call(pauseSending);
  expect(await call(pauseSending)).toEqual(paused);
  expect(await call(getSending)).toEqual({ paused: true, pausedAt: expect.any(String) });

  await hookwell.startWorker();
  for (const tenant of ["default", "acme"]) await emit(sql, { tenant, count: 2 });
  await untilIdle(hookwell);
  expect(receivers.flatMap(({ requests }) => requests)).toEqual([]);

  const tenantAdmin = { role: "admin", tenantId: "acme", actor: "test" };
  await expect(call(resumeSending, {}, tenantAdmin)).rejects.toMatchObject({ code: "forbidden" });
  expect(await call(resumeSending)).toEqual({ paused: false, pausedAt: null });
  await untilStatuses(hookwell, { delivered: 4 });
});

it("does not count the pause towards a run of 429 replies", async () => {
  const hookwell = await createTestInstance();
  const { call, sql } = hookwell;
  const receiver = await addReceiver(hookwell, {
    retrySchedule: [3600],
    respond: (_, response) => void response.writeHead(429, { "retry-after": "600" }).end(),
  });
  await hookwell.startWorker();
  await emit(sql);
  await untilStatuses(hookwell, { retrying: 1 });

  await call(pauseSending);
  await hookwell.advanceClock(86_400);
  await call(resumeSending);
  await expect.poll(() => receiver.requests.length).toBe(2);
  await untilIdle(hookwell);
  await untilStatuses(hookwell, { retrying: 1 });
});
