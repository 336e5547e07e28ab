import { expect, test } from "vitest";
import { RoutingTable } from "./table.ts";

test("the fan-out counts only subscriptions that one type can match together", () => {
  const table = new RoutingTable();
  for (let n = 0; n < 50; n++) table.addSubscription([`other${n}.*`], {});
  expect(table.fanOut()).toBe(1);

  for (const pattern of ["*", "order.*", "order.*", "order.created", "order.paid"])
    table.addSubscription([pattern], {});
  expect(table.fanOut()).toBe(4);
});
