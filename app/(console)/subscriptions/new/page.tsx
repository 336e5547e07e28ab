import { Webhook } from "lucide-react";
import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { load, requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/inputs.ts";
import { paths } from "@/app/paths.ts";
import { nameOf } from "@/components/endpoints/wording.ts";
import { ButtonLink } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { getEndpoint, listEndpoints } from "@/lib/endpoints/read.ts";
import { isAllowed } from "@/lib/operation.ts";
import { createSubscription } from "@/lib/subscriptions/create.ts";
import { loadCatalogue } from "../catalogue.tsx";
import { SubscriptionEditor } from "../editor.tsx";

export const metadata: Metadata = { title: "Add subscription" };

export default async function NewSubscriptionPage(props: PageProps) {
  const [user, { tenant, endpointId }] = await Promise.all([requireUser(), queryOf(props)]);
  if (!isAllowed(user, createSubscription)) redirect(paths.noAccess);
  const tenantId = tenant ?? user.tenantId ?? undefined;
  const endpoints = endpointId
    ? [await load(getEndpoint, { tenantId, endpointId })]
    : (await load(listEndpoints, { tenantId, limit: 250 })).data;
  const choices = endpoints.map((endpoint) => ({
    tenantId: endpoint.tenantId,
    endpointId: endpoint.id,
    label: tenantId ? nameOf(endpoint) : `${nameOf(endpoint)} (${endpoint.tenantId})`,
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
