import { viewOf, withFilter } from "@/app/_forms/subscription.ts";
import { useCatalogue } from "@/app/portal/_parts/catalogue.ts";
import { Loaded } from "@/app/portal/_parts/loaded.tsx";
import { usePortal } from "@/app/portal/_session/use-portal.ts";
import type { Settings } from "@/components/subscriptions/draft.ts";
import { SubscriptionForm } from "@/components/subscriptions/form.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { operators } from "@/lib/filters/operators.ts";
import type { Subscription } from "@/lib/subscriptions/resource.ts";
import { isSetByAdmin } from "@/lib/subscriptions/restricts.ts";

export function SubscriptionEditor({ endpointId, subscription }: { endpointId: string; subscription?: Subscription }) {
  const { call, paths, mayManage } = usePortal();
  const backHref = paths.endpoint(endpointId, { tab: "subscriptions" });
  const isFixed = subscription && isSetByAdmin(subscription);
  const save = (changes: Settings) =>
    withFilter(changes, (settings) =>
      subscription
        ? call("updateSubscription", { ...settings, subscriptionId: subscription.id })
        : call("createSubscription", { eventTypes: [], ...settings, endpointId }),
    );

  return (
    <>
      <PageHeader
        title={subscription ? "Subscription" : "Add subscription"}
        parent={{ href: backHref, label: "Subscriptions" }}
      />
      {isFixed && <Notice tone="neutral">An administrator set what this sends, so it cannot be changed here.</Notice>}
      <Loaded read={useCatalogue()}>
        {(catalogue) => (
          <SubscriptionForm
            subscription={subscription && viewOf(subscription)}
            catalogue={catalogue}
            operators={operators}
            save={mayManage && !isFixed ? save : undefined}
            backHref={backHref}
          />
        )}
      </Loaded>
    </>
  );
}
