import { z } from "zod";
import { listDeliveries } from "@/lib/deliveries/read.ts";
import { parseInput } from "@/lib/input.ts";
import type { Operation } from "@/lib/operation.ts";
import { toPage } from "@/lib/paging.ts";

const oneStatus = listDeliveries.input.shape.status.unwrap();
const input = listDeliveries.input.extend({ status: z.array(oneStatus).min(1).optional() });

/** `listDeliveries` for any of several statuses, as Home links to. Each list is in order of id, so their pages merge. */
export const listDeliveriesOfAnyStatus: Operation<typeof input, typeof listDeliveries.output> = {
  ...listDeliveries,
  input,
  async call(runtime, principal, given) {
    const { status: statuses = [undefined], ...rest } = parseInput(input, given);
    const pages = await Promise.all(
      [...new Set(statuses)].map((status) => listDeliveries.call(runtime, principal, { ...rest, status })),
    );
    const byId = new Map(pages.flatMap(({ data }) => data).map((delivery) => [delivery.id, delivery]));
    const newestFirst = [...byId.values()].sort((a, b) => (a.id < b.id ? 1 : -1));
    const { data, nextCursor } = toPage(newestFirst, rest.limit, ({ id }) => id);
    return { data, nextCursor: nextCursor ?? pages.find((page) => page.nextCursor)?.nextCursor ?? null };
  },
};
