import { Plus } from "lucide-react";
import type { Metadata } from "next";
import { viewOf } from "@/app/_forms/subscription.ts";
import { load, requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { Verification } from "@/components/endpoints/verification.tsx";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Card } from "@/components/ui/card.tsx";
import { Tabs } from "@/components/ui/tabs.tsx";
import { can } from "@/lib/access/principal.ts";
import { listDeliveries } from "@/lib/deliveries/read.ts";
import { getEndpoint } from "@/lib/endpoints/read.ts";
import type { Endpoint } from "@/lib/endpoints/resource.ts";
import { listSecrets } from "@/lib/secrets/read.ts";
import { snippets } from "@/lib/signing/snippets.ts";
import { rangeOrDefault } from "@/lib/stats/ranges.ts";
import { getEndpointStats } from "@/lib/stats/read.ts";
import { listSubscriptions } from "@/lib/subscriptions/read.ts";
import { OpenDelivery } from "../../deliveries/open-delivery.tsx";
import { SubscriptionList } from "../../subscriptions/list.tsx";
import { Header } from "./header.tsx";
import { Overview, RecentDeliveries, SecretsPanel, SettingsPanel } from "./panels.tsx";

export const metadata: Metadata = { title: "Endpoint" };

const tabs = { overview: "Overview", subscriptions: "Subscriptions", secrets: "Secrets", settings: "Settings" };

export default async function EndpointPage(props: PageProps<{ id: string }>) {
  const [user, { id }, query] = await Promise.all([requireUser(), props.params, queryOf(props)]);
  const ref = { tenantId: query.tenant ?? user.tenantId ?? "default", endpointId: id };
  const tab = Object.keys(tabs).find((name) => name === query.tab) ?? "overview";
  const range = rangeOrDefault(query.range);
  const [endpoint, stats] = await Promise.all([load(getEndpoint, ref), load(getEndpointStats, { ...ref, range })]);
  const links = Object.entries(tabs).map(([name, label]) => ({
    label,
    href: paths.endpoint(ref.tenantId, id, { tab: name === "overview" ? undefined : name }),
    isCurrent: name === tab,
  }));

  return (
    <>
      <Header range={range} rendered={{ endpoint, stats }} />
      <Tabs label="Endpoint" tabs={links} />
      {tab === "overview" && (
        <>
          <Overview {...ref} range={range} rendered={stats} />
          <RecentDeliveries {...ref} rendered={await load(listDeliveries, { ...ref, limit: 10 })} />
        </>
      )}
      {tab === "subscriptions" && <Subscriptions endpoint={endpoint} />}
      {tab === "secrets" && (
        <>
          <SecretsPanel endpoint={endpoint} secrets={(await load(listSecrets, ref)).data} />
          <Verification key={endpoint.signatureKind} snippets={snippets[endpoint.signatureKind ?? "v1"]} />
        </>
      )}
      {tab === "settings" && <SettingsPanel endpoint={endpoint} />}
      <OpenDelivery />
    </>
  );
}

async function Subscriptions({ endpoint: { tenantId, id: endpointId } }: { endpoint: Endpoint }) {
  const { data } = await load(listSubscriptions, { tenantId, endpointId, limit: 250 });
  const add = can(await requireUser(), "webhooks.manage") && (
    <ButtonLink href={paths.newSubscription(tenantId, endpointId)}>
      <Plus /> Add subscription
    </ButtonLink>
  );
  return (
    <Card
      flush
      title="Subscriptions"
      description="An event that matches several is sent once, shaped by the oldest."
      actions={add}
    >
      <SubscriptionList subscriptions={data.map(viewOf)} without={["Endpoint", "Tenant"]} />
    </Card>
  );
}
