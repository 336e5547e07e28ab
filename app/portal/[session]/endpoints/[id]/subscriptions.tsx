import { Plus, Route } from "lucide-react";
import { viewOf } from "@/app/_forms/subscription.ts";
import { Loaded } from "@/app/portal/_parts/loaded.tsx";
import { usePortal, useRead } from "@/app/portal/_session/use-portal.ts";
import { type SubscriptionActions, SubscriptionsTable } from "@/components/subscriptions/table.tsx";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Card } from "@/components/ui/card.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import type { Endpoint } from "@/lib/endpoints/resource.ts";
import { isSetByAdmin } from "@/lib/subscriptions/restricts.ts";

export function Subscriptions({ endpoint: { id: endpointId } }: { endpoint: Endpoint }) {
  const { call, paths, mayManage } = usePortal();
  const page = useRead("listSubscriptions", { endpointId, limit: 250 });
  const fixedIds = page.data?.data.filter(isSetByAdmin).map(({ id }) => id) ?? [];
  const actions: SubscriptionActions = {
    isFixed: ({ id }) => fixedIds.includes(id),
    setActive: ({ id }, active) => call("updateSubscription", { subscriptionId: id, active }),
    remove: ({ id }) => call("deleteSubscription", { subscriptionId: id }),
  };
  const add = mayManage && (
    <ButtonLink href={paths.newSubscription(endpointId)}>
      <Plus /> Add subscription
    </ButtonLink>
  );
  return (
    <Loaded read={page}>
      {({ data }) => (
        <Card flush title="Subscriptions" description="Open one to change its event types or filter." actions={add}>
          <SubscriptionsTable
            subscriptions={data.map(viewOf)}
            hrefOf={({ id }) => paths.subscription(id)}
            without={["Endpoint", "Tenant"]}
            actions={mayManage ? actions : undefined}
            empty={
              <EmptyState icon={Route} title="No subscriptions yet">
                This endpoint gets no events until it has one.
              </EmptyState>
            }
          />
        </Card>
      )}
    </Loaded>
  );
}
