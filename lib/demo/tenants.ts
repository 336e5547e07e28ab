import type { Principal } from "../access/principal.ts";
import { createEndpoint } from "../endpoints/create.ts";
import { saveEventType } from "../event-types/save.ts";
import type { Runtime } from "../runtime.ts";
import { createTenant } from "../tenants/create.ts";
import { sampleTypes } from "./events.ts";
import type { Behaviour } from "./receivers.ts";

export const demoPrincipal: Principal = { role: "admin", tenantId: null, actor: "demo" };

interface SampleTenant {
  id: string;
  name: string;
  eventsPerMinute: number;
  endpoints: { name: string; behaviour: Behaviour; eventTypes: string[]; retrySchedule?: number[] }[];
}

export const sampleTenants: SampleTenant[] = [
  {
    id: "acme",
    name: "Acme Supplies",
    eventsPerMinute: 9,
    endpoints: [
      { name: "Order service", behaviour: "fast", eventTypes: ["order.*", "payment.*", "inventory.low"] },
      {
        name: "Warehouse sync",
        behaviour: "flaky",
        eventTypes: ["order.*", "shipment.*"],
        retrySchedule: [5, 60, 600],
      },
      { name: "Accounting export", behaviour: "fast", eventTypes: ["invoice.issued"] },
    ],
  },
  {
    id: "northwind",
    name: "Northwind Traders",
    eventsPerMinute: 5,
    endpoints: [
      { name: "Analytics pipeline", behaviour: "fast", eventTypes: ["*"] },
      { name: "Chat notifications", behaviour: "rate-limited", eventTypes: ["payment.failed", "inventory.low"] },
    ],
  },
  {
    id: "contoso",
    name: "Contoso Outfitters",
    eventsPerMinute: 3,
    endpoints: [
      { name: "Storefront", behaviour: "fast", eventTypes: ["order.*", "payment.*", "inventory.low"] },
      { name: "ERP connector", behaviour: "slow", eventTypes: ["invoice.issued"] },
      { name: "Parcel tracking", behaviour: "dead", eventTypes: ["shipment.*"] },
    ],
  },
];

export async function createSamples(runtime: Runtime, receiversUrl: string): Promise<void> {
  for (const { type: name, description, data } of sampleTypes) {
    await saveEventType.call(runtime, demoPrincipal, { name, description, example: data() });
  }
  for (const { id, name, endpoints } of sampleTenants) {
    await createTenant.call(runtime, demoPrincipal, { id, name });
    for (const { behaviour, ...fields } of endpoints) {
      const url = `${receiversUrl}/${behaviour}/${fields.name.toLowerCase().replaceAll(" ", "-")}`;
      await createEndpoint.call(runtime, demoPrincipal, {
        ...fields,
        tenantId: id,
        url,
        internalAllowlist: ["127.0.0.1"],
      });
    }
  }
}
