import { shaping, tenantOf, type Workload } from "./workload.ts";

export interface BenchEvent {
  tenant: string;
  data: string;
  orderingKey: string | null;
}

export function eventAt(workload: Workload, index: number): BenchEvent {
  return {
    tenant: tenantOf(workload, index),
    data: JSON.stringify(orderAt(index, workload.eventBytes)),
    orderingKey: workload.orderingKeys ? `order-${index % workload.orderingKeys}` : null,
  };
}

const bytesPerBatch = 2 * 1024 * 1024;

export function* eventBatches(workload: Workload): Generator<BenchEvent[]> {
  const size = Math.ceil(bytesPerBatch / workload.eventBytes);
  for (let first = 0; first < workload.events; first += size) {
    const length = Math.min(size, workload.events - first);
    yield Array.from({ length }, (_, offset) => eventAt(workload, first + offset));
  }
}

const words = "oak steel linen copper walnut desk lamp shelf chair kettle small large matte glazed café".split(" ");

/** An order of at least `bytes` as JSON, the same for one index in every run. Random parts resist compression. */
export function orderAt(index: number, bytes: number) {
  let seed = Math.imul(index + 1, 0x9e3779b1);
  const below = (limit: number) => {
    seed ^= seed << 13;
    seed ^= seed >>> 17;
    seed ^= seed << 5;
    return (seed >>> 0) % limit;
  };
  const token = () => below(2 ** 31).toString(36);
  const phrase = (length: number) => Array.from({ length }, () => words[below(words.length)]).join(" ");

  const order = {
    id: index,
    status: shaping.statuses[below(shaping.statuses.length)],
    total: (100 + below(500_000)) / 100,
    placedAt: new Date(Date.UTC(2026, 0, 1) + below(2 ** 31)).toISOString(),
    customer: { id: `cus_${token()}${token()}`, email: `${token()}@example.com`, returning: below(2) === 0 },
    items: [] as object[],
  };
  for (let size = JSON.stringify(order).length; size < bytes; ) {
    const item = { sku: token(), title: phrase(2 + below(3)), quantity: 1 + below(9), price: below(20_000) / 100 };
    order.items.push(item);
    size += JSON.stringify(item).length + 1;
  }
  return order;
}
