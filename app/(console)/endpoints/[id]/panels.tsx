"use client";

import { Send } from "lucide-react";
import { Charts, RangeTabs } from "@/app/_components/statistics.tsx";
import { type Output, useLiveOperation } from "@/app/_data/use-operation.ts";
import { paths } from "@/app/paths.ts";
import { Secrets } from "@/components/endpoints/secrets.tsx";
import { EndpointSettings } from "@/components/endpoints/settings.tsx";
import { type DeliveriesLink, Figures } from "@/components/stats/figures.tsx";
import { Card } from "@/components/ui/card.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { TextLink } from "@/components/ui/link.tsx";
import type { EndpointRef } from "@/lib/endpoints/lock.ts";
import type { Endpoint } from "@/lib/endpoints/resource.ts";
import type { Secret } from "@/lib/secrets/resource.ts";
import type { Range } from "@/lib/stats/ranges.ts";
import { ConsoleDeliveries } from "../../deliveries/table.tsx";
import { useEndpointActions, usePrivileges } from "../allowed.ts";

export function Overview({ rendered, ...input }: EndpointRef & { range: Range; rendered: Output<"endpointStats"> }) {
  const { tenantId: tenant, endpointId, range } = input;
  const { data: stats } = useLiveOperation("endpointStats", input, rendered);
  const linkTo: DeliveriesLink = (filter) => paths.deliveries(tenant, { ...filter, endpointId });
  return (
    <>
      <div>
        <RangeTabs current={range} hrefFor={(range) => paths.endpoint(tenant, endpointId, { range })} />
      </div>
      <Figures stats={stats} linkTo={linkTo} />
      <Charts stats={stats} linkTo={linkTo} />
    </>
  );
}

export function RecentDeliveries({ rendered, ...ref }: EndpointRef & { rendered: Output<"deliveries"> }) {
  const { data: page } = useLiveOperation("deliveries", { ...ref, limit: 10 }, rendered);
  return (
    <Card
      flush
      title="Recent deliveries"
      actions={
        <TextLink href={paths.deliveries(ref.tenantId, { endpointId: ref.endpointId })}>All deliveries</TextLink>
      }
    >
      <ConsoleDeliveries
        deliveries={page.data}
        without={["Endpoint", "Tenant"]}
        empty={
          <EmptyState icon={Send} title="No deliveries yet">
            A test event shows at once whether the receiver is set up.
          </EmptyState>
        }
      />
    </Card>
  );
}

export function SecretsPanel({ endpoint, secrets }: { endpoint: Endpoint; secrets: Secret[] }) {
  return <Secrets secrets={secrets} actions={useEndpointActions(endpoint)} privileges={usePrivileges()} />;
}

export function SettingsPanel({ endpoint }: { endpoint: Endpoint }) {
  const { update } = useEndpointActions(endpoint);
  return <EndpointSettings endpoint={endpoint} update={update} privileges={usePrivileges()} />;
}
