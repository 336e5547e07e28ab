import { CircleSlash, Hourglass, TriangleAlert } from "lucide-react";
import { load } from "@/app/_server/call.ts";
import { paths } from "@/app/paths.ts";
import { nameEndpoint } from "@/components/endpoints/wording.ts";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Code } from "@/components/ui/code.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { TextLink } from "@/components/ui/link.tsx";
import type { EventSummary } from "@/lib/events/read.ts";
import { listSubscriptions } from "@/lib/subscriptions/read.ts";
import type { Subscription } from "@/lib/subscriptions/resource.ts";

/** Routing keeps no record of what did not match, so this reasons from the subscriptions as they are today. */
export async function WhyNoDeliveries({ event }: { event: EventSummary }) {
  const { tenantId, type, routing, setAsideReason } = event;
  if (routing === "waiting") {
    return (
      <EmptyState icon={Hourglass} title="Waiting to be routed">
        The event is stored. Its deliveries appear as soon as a worker takes it.
      </EmptyState>
    );
  }
  if (routing === "set_aside") {
    return (
      <EmptyState icon={TriangleAlert} title="Set aside">
        {setAsideReason} Mend the cause, then replay the event.
      </EmptyState>
    );
  }
  if (event.endpointId) {
    return (
      <EmptyState icon={CircleSlash} title="No delivery">
        It was meant for one endpoint, which was not collecting events, or its delivery was deleted.
      </EmptyState>
    );
  }

  const { data: subscriptions } = await load(listSubscriptions, { tenantId, eventType: type, limit: 20 });
  if (subscriptions.length === 0) {
    return (
      <EmptyState
        icon={CircleSlash}
        title="Nothing matched"
        action={<ButtonLink href={paths.subscriptions(tenantId)}>Go to subscriptions</ButtonLink>}
      >
        No subscription of {tenantId} covers <Code>{type}</Code>. Add one, then replay the event.
      </EmptyState>
    );
  }
  return (
    <ul className="divide-y">
      <li className="bg-subtle px-4 py-2.5 text-muted">None, although these endpoints subscribe to its type.</li>
      {subscriptions.map((subscription) => (
        <li key={subscription.id} className="px-4 py-2.5">
          <TextLink href={paths.endpoint(tenantId, subscription.endpointId)}>{nameEndpoint(subscription)}</TextLink>
          <p className="text-muted">{whyNot(subscription, event)}</p>
        </li>
      ))}
    </ul>
  );
}

function whyNot({ active, filter, createdAt, updatedAt }: Subscription, event: EventSummary): string {
  if (!active) return "Its subscription is switched off.";
  if (createdAt > event.createdAt) return "It subscribed after the event was published. A replay offers it the event.";
  if (updatedAt > event.createdAt) return "Its subscription has changed since. A replay offers it the event again.";
  const otherwise = "it may not read the event's source, or its delivery was deleted";
  return filter
    ? `The data did not pass its filter, ${otherwise}.`
    : `It was not collecting events then, ${otherwise}.`;
}
