import type { Metadata } from "next";
import { viewOf } from "@/app/_forms/subscription.ts";
import { load, requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { nameEndpoint } from "@/components/endpoints/wording.ts";
import { Status } from "@/components/ui/badge.tsx";
import { TextLink } from "@/components/ui/link.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { getSubscription } from "@/lib/subscriptions/read.ts";
import { loadCatalogue } from "../catalogue.tsx";
import { SubscriptionEditor } from "../editor.tsx";

export const metadata: Metadata = { title: "Subscription" };

export default async function SubscriptionPage(props: PageProps<{ id: string }>) {
  const [user, { id }, { tenant }] = await Promise.all([requireUser(), props.params, queryOf(props)]);
  const tenantId = tenant ?? user.tenantId ?? "default";
  const [subscription, catalogue] = await Promise.all([
    load(getSubscription, { tenantId, subscriptionId: id }),
    loadCatalogue(tenantId),
  ]);
  const { endpointId, active } = subscription;
  return (
    <>
      <PageHeader
        parent={{ href: paths.subscriptions(tenantId), label: "Subscriptions" }}
        title="Subscription"
        status={<Status of={active ? "active" : "inactive"} />}
        description={
          <>
            Sends to <TextLink href={paths.endpoint(tenantId, endpointId)}>{nameEndpoint(subscription)}</TextLink>
          </>
        }
      />
      <SubscriptionEditor
        catalogue={catalogue}
        endpoint={{ tenantId, endpointId }}
        subscription={viewOf(subscription)}
      />
    </>
  );
}
