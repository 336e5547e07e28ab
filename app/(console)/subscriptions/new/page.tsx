import { Webhook } from "lucide-react";
import type { Metadata } from "next";
import { load, requireAllowed } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { ButtonLink } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { getEndpoint, listEndpoints } from "@/lib/endpoints/read.ts";
import { createSubscription } from "@/lib/subscriptions/create.ts";
import { labelOf } from "../../endpoints/label.ts";
import { loadCatalogue } from "../catalogue.tsx";
import { SubscriptionEditor } from "../editor.tsx";

export const metadata: Metadata = { title: "Add subscription" };

export default async function NewSubscriptionPage(props: PageProps) {
  const [user, { tenant, endpointId }] = await Promise.all([requireAllowed(createSubscription), queryOf(props)]);
  const tenantId = tenant ?? user.tenantId ?? undefined;
  const endpoints = endpointId
    ? [await load(getEndpoint, { tenantId, endpointId })]
    : (await load(listEndpoints, { tenantId, limit: 250 })).data;
  const choices = endpoints.map((endpoint) => ({
    tenantId: endpoint.tenantId,
    endpointId: endpoint.id,
    label: labelOf(endpoint, tenantId),
  }));

  return (
    <>
      <PageHeader title="Add subscription" parent={{ href: paths.subscriptions(tenant), label: "Subscriptions" }} />
      {choices[0] ? (
        <SubscriptionEditor
          catalogue={await loadCatalogue(choices[0].tenantId)}
          endpoint={choices[0]}
          choices={choices}
        />
      ) : (
        <EmptyState
          icon={Webhook}
          title="No endpoints yet"
          action={<ButtonLink href={paths.newEndpoint(tenant)}>Add endpoint</ButtonLink>}
        >
          A subscription needs an endpoint to send to.
        </EmptyState>
      )}
    </>
  );
}
