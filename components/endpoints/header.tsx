import type { ComponentProps } from "react";
import { Status } from "../ui/badge.tsx";
import { Id } from "../ui/copy.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { EndpointControls } from "./controls.tsx";
import { Health } from "./health.tsx";
import { conditionOf, nameOf } from "./wording.ts";

interface HeaderProps extends ComponentProps<typeof EndpointControls> {
  listHref: string;
  deliveriesHref(filter: { endpointId: string; status: string }): string;
}

/** The top of an endpoint's page, in the console and in the portal. */
export function EndpointHeader({ listHref, deliveriesHref, ...controls }: HeaderProps) {
  const { endpoint, waiting, actions, privileges } = controls;
  const failuresHref = deliveriesHref({ endpointId: endpoint.id, status: "retrying,dead_letter" });
  return (
    <>
      <PageHeader
        parent={{ href: listHref, label: "Endpoints" }}
        title={nameOf(endpoint)}
        status={<Status of={conditionOf(endpoint)} />}
        description={endpoint.url ? <Id value={endpoint.url} /> : "Pull endpoint: its consumer asks for deliveries."}
        actions={<EndpointControls {...controls} />}
      />
      <Health {...{ endpoint, waiting, actions, privileges, failuresHref }} />
    </>
  );
}
