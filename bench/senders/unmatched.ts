import { eventType, measured } from "../traffic/workload.ts";
import { startHookwell } from "./hookwell.ts";
import type { StartSender } from "./sender.ts";

/** Hookwell with subscriptions that match nothing: half are to other types, and half are of tenants with no events. */
export function startWithUnmatched(subscriptions: number): StartSender {
  return async (stage, receiver, workloads) => {
    const bystanders = workloads.map((workload) => ({ ...workload, name: "bystander" }));
    const sender = await startHookwell(stage, receiver, [...workloads, ...bystanders]);
    await stage.sql`
      insert into webhooks.subscription (tenant_id, endpoint_id, event_types)
      select tenant_id, id,
        case when tenant_id ^@ ${measured} then array['other' || n || '.created', 'other' || n || '.item.*']
          else array[${eventType}] end
      from webhooks.endpoint, generate_series(1, ${subscriptions}::int / (select count(*) from webhooks.endpoint)) as n`;
    return sender;
  };
}
