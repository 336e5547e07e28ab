"use client";

import { useParams, useSearchParams } from "next/navigation";
import { useCatalogue } from "@/app/portal/_parts/catalogue.ts";
import { privileges } from "@/app/portal/_parts/customer.ts";
import { DeliveryList } from "@/app/portal/_parts/delivery-list.tsx";
import { Loaded } from "@/app/portal/_parts/loaded.tsx";
import { RecoverButton } from "@/app/portal/_parts/recover.tsx";
import { usePortal, useRead } from "@/app/portal/_session/use-portal.ts";
import { EndpointHeader } from "@/components/endpoints/header.tsx";
import { Secrets } from "@/components/endpoints/secrets.tsx";
import { EndpointSettings } from "@/components/endpoints/settings.tsx";
import { Verification } from "@/components/endpoints/verification.tsx";
import { Tabs } from "@/components/ui/tabs.tsx";
import type { Endpoint } from "@/lib/endpoints/resource.ts";
import { snippets } from "@/lib/signing/snippets.ts";
import { useEndpointActions } from "./actions.ts";
import { Subscriptions } from "./subscriptions.tsx";

const panels = {
  activity: { label: "Activity", Panel: Activity },
  subscriptions: { label: "Subscriptions", Panel: Subscriptions },
  secrets: { label: "Secrets", Panel: SecretsPanel },
  settings: { label: "Settings", Panel: SettingsPanel },
};

export default function EndpointPage() {
  const { id } = useParams<{ id: string }>();
  const { paths } = usePortal();
  const wanted = useSearchParams().get("tab");
  const { Panel } = Object.entries(panels).find(([tab]) => tab === wanted)?.[1] ?? panels.activity;
  const tabs = Object.entries(panels).map(([tab, panel]) => ({
    label: panel.label,
    href: paths.endpoint(id, { tab }),
    isCurrent: panel.Panel === Panel,
  }));
  return (
    <Loaded read={useRead("getEndpoint", { endpointId: id })}>
      {(endpoint) => (
        <>
          <Header endpoint={endpoint} />
          <div>
            <Tabs label="Endpoint" look="segmented" tabs={tabs} />
          </div>
          <Panel endpoint={endpoint} />
        </>
      )}
    </Loaded>
  );
}

function Header({ endpoint }: { endpoint: Endpoint }) {
  const { paths } = usePortal();
  const { id: endpointId } = endpoint;
  return (
    <EndpointHeader
      endpoint={endpoint}
      waiting={useRead("getEndpointStats", { endpointId }).data?.backlog.count ?? 0}
      actions={useEndpointActions(endpointId)}
      privileges={privileges}
      exampleTypes={useCatalogue().data?.map(({ name }) => name) ?? []}
      listHref={paths.endpoints}
      deliveryHref={(delivery) => paths.endpoint(endpointId, { delivery })}
      deliveriesHref={paths.deliveries}
    />
  );
}

function Activity({ endpoint }: { endpoint: Endpoint }) {
  const filter = { endpointId: endpoint.id };
  return <DeliveryList filter={filter} title="Deliveries" actions={<RecoverButton endpoint={endpoint} />} />;
}

function SecretsPanel({ endpoint: { id, signatureKind } }: { endpoint: Endpoint }) {
  const actions = useEndpointActions(id);
  return (
    <>
      <Loaded read={useRead("listSecrets", { endpointId: id })}>
        {({ data }) => <Secrets secrets={data} actions={actions} privileges={privileges} />}
      </Loaded>
      <Verification key={signatureKind} snippets={snippets[signatureKind ?? "v1"]} />
    </>
  );
}

function SettingsPanel({ endpoint }: { endpoint: Endpoint }) {
  const { update } = useEndpointActions(endpoint.id);
  return <EndpointSettings endpoint={endpoint} update={update} privileges={privileges} />;
}
