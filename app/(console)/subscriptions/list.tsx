"use client";

import { Route } from "lucide-react";
import { useUser } from "@/app/_components/user.tsx";
import { paths } from "@/app/paths.ts";
import type { SubscriptionView } from "@/components/subscriptions/draft.ts";
import { type SubscriptionActions, SubscriptionsTable } from "@/components/subscriptions/table.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { can } from "@/lib/access/principal.ts";
import { deleteSubscriptionAction, updateSubscriptionAction } from "./actions.ts";

const actions: SubscriptionActions = {
  setActive: ({ tenantId, id }, active) => updateSubscriptionAction({ tenantId, subscriptionId: id }, { active }),
  remove: ({ tenantId, id }) => deleteSubscriptionAction({ tenantId, subscriptionId: id }),
};

interface SubscriptionListProps {
  subscriptions: SubscriptionView[];
  without: ("Endpoint" | "Tenant")[];
  isFiltered?: boolean;
}

export function SubscriptionList({ subscriptions, without, isFiltered }: SubscriptionListProps) {
  return (
    <SubscriptionsTable
      subscriptions={subscriptions}
      hrefOf={({ tenantId, id }) => paths.subscription(tenantId, id)}
      without={without}
      actions={can(useUser(), "webhooks.manage") ? actions : undefined}
      empty={
        <EmptyState icon={Route} title={isFiltered ? "No subscription matches" : "No subscriptions yet"}>
          A subscription says which events an endpoint gets, and how much of each.
        </EmptyState>
      }
    />
  );
}
