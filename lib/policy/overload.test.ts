import { expect, test } from "vitest";
import { startHookwell } from "../testing/instance.ts";
import { addReceiver, emit, storedDeliveries, untilAttempts, untilIdle } from "../testing/traffic.ts";

test.each([
  [502, 1],
  [504, 1],
  [500, null],
])("after a %i the endpoint's ramp is %j, and the delivery keeps to its schedule", async (status, ramp) => {
  const hookwell = await startHookwell();
  await addReceiver(hookwell, { respond: () => status, retrySchedule: [1000] });
  await emit(hookwell.sql);
  await untilAttempts(hookwell, 1);
  await untilIdle(hookwell);
  expect(await hookwell.sql`select (pace ->> 'ramp')::int as ramp from webhooks.lane`).toEqual([{ ramp }]);
  expect((await storedDeliveries(hookwell))[0].dueInSeconds).toBeGreaterThan(700);
});
