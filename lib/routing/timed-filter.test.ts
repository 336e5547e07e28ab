import { expect, test } from "vitest";
import { createSubscription } from "../subscriptions/create.ts";
import { previewSubscription } from "../subscriptions/preview.ts";
import { addIdleEndpoint, routeAll } from "../testing/history.ts";
import { createTestInstance } from "../testing/instance.ts";
import { storedDeliveries } from "../testing/traffic.ts";

test("the slowest filter over the largest data is cut off, and only that event is set aside", async () => {
  const hookwell = await createTestInstance();
  const { sql, call } = hookwell;
  const criteria = Array.from({ length: 100 }, (_, n) => ({
    fieldName: "a",
    operator: "NOT_CONTAINS",
    values: [n + 2],
  }));
  const rules = { tenantId: "default", eventTypes: ["*"], filter: { criteria } };
  const { id: endpointId } = await addIdleEndpoint(hookwell, { eventTypes: undefined });
  await call(createSubscription, { ...rules, endpointId });
  for (const data of [{ a: Array(500_000).fill(1) }, { a: [1], large: "x".repeat(1_000_000) }]) {
    await sql`select webhooks.emit('order.created', ${JSON.stringify(data)}::text)`;
  }

  await routeAll(hookwell);

  const reason = "filter: Took too long over this event's data.";
  expect(
    await sql`select set_aside_reason as reason from webhooks.event where tenant_id = 'default' order by id`,
  ).toEqual([{ reason }, { reason: null }]);
  expect(await storedDeliveries(hookwell)).toHaveLength(1);
  await expect(call(previewSubscription, rules)).rejects.toMatchObject({ status: 422, message: reason });
});
