import { expect, test } from "vitest";
import { addDeliveries, addIdleEndpoint, readAllPages, recordAttempt } from "../testing/history.ts";
import { createTestInstance } from "../testing/instance.ts";
import { listAttempts, listDeliveryAttempts } from "./list.ts";

test("attempts are paged without a gap when they share a start, and filtered", async () => {
  const hookwell = await createTestInstance();
  await addIdleEndpoint(hookwell);
  const { id: endpointId } = await addIdleEndpoint(hookwell, { tenantId: "acme" });
  const [a, b] = await addDeliveries(hookwell, { count: 2 });
  const [c] = await addDeliveries(hookwell, { tenant: "acme", type: "order.paid" });
  await recordAttempt(hookwell, [a, b, c], "retrying");
  await hookwell.advanceClock(7200);
  await recordAttempt(hookwell, [a], "delivered");
  const between = new Date(Date.now() + 3_600_000).toISOString();
  const names = { [a.id]: "a", [b.id]: "b", [c.id]: "c" };
  const list = async (filter, operation = listAttempts) => {
    const attempts = await readAllPages(hookwell, operation, { limit: 1, ...filter });
    return attempts.map(({ deliveryId, number }) => names[deliveryId] + number).join(" ");
  };

  expect(await list({})).toBe("a2 c1 b1 a1");
  expect(await list({ tenantId: "default", until: between })).toBe("b1 a1");
  expect(await list({ since: between })).toBe("a2");
  expect(await list({ outcome: "succeeded" })).toBe("a2");
  expect(await list({ errorCode: "http_status", status: "delivered" })).toBe("a1");
  expect(await list({ eventId: a.eventId })).toBe("a2 a1");
  expect(await list({ eventType: "order.paid" })).toBe("c1");
  expect(await list({ endpointId })).toBe("c1");
  expect(await list({ endpointId, tenantId: "default" })).toBe("");
  expect(await list({ deliveryId: a.id }, listDeliveryAttempts)).toBe("a2 a1");
  await expect(list({ deliveryId: a.id, tenantId: "acme" }, listDeliveryAttempts)).rejects.toThrow("No such delivery");
  await expect(list({ cursor: "nonsense" })).rejects.toThrow("Not a cursor");
});

test("headers show as an object, and an attempt with no outcome is in flight, then interrupted", async () => {
  const hookwell = await createTestInstance();
  await addIdleEndpoint(hookwell);
  await recordAttempt(hookwell, await addDeliveries(hookwell), "retrying");
  await hookwell.sql`
    update webhooks.delivery_attempt set outcome = null, error_code = null, secret_fingerprints = 'ab cd',
      response_headers = ${"location: https://example.com:8443/a\nvary: a\nvary: b\nconstructor: c\nempty: "}`;

  const [attempt] = (await hookwell.call(listAttempts)).data;
  expect(attempt).toMatchObject({ outcome: "in_flight", secretFingerprints: ["ab", "cd"], requestHeaders: null });
  expect(Object.entries(attempt.responseHeaders)).toEqual([
    ["location", "https://example.com:8443/a"],
    ["vary", "a, b"],
    ["constructor", "c"],
    ["empty", ""],
  ]);

  await hookwell.advanceClock(121);
  expect((await hookwell.call(listAttempts, { outcome: "interrupted" })).data).toMatchObject([
    { errorCode: "interrupted", explanation: expect.stringContaining("may have got the request") },
  ]);
});
