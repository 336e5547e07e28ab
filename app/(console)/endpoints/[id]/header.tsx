"use client";

import { History } from "lucide-react";
import { type Output, useLiveOperation } from "@/app/_data/use-operation.ts";
import { paths, withQuery } from "@/app/paths.ts";
import { EndpointControls } from "@/components/endpoints/controls.tsx";
import { Health } from "@/components/endpoints/health.tsx";
import { conditionOf, nameOf } from "@/components/endpoints/wording.ts";
import { Status } from "@/components/ui/badge.tsx";
import { Id } from "@/components/ui/copy.tsx";
import { MenuItem } from "@/components/ui/menu.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import type { Range } from "@/lib/stats/ranges.ts";
import { useEndpointActions, usePrivileges } from "../allowed.ts";
import { BackfillDialog } from "./backfill.tsx";

interface HeaderProps {
  range: Range;
  rendered: { endpoint: Output<"endpoint">; stats: Output<"endpointStats"> };
}

export function Header({ range, rendered }: HeaderProps) {
  const { tenantId, id: endpointId } = rendered.endpoint;
  const ref = { tenantId, endpointId };
  const { data: endpoint } = useLiveOperation("endpoint", ref, rendered.endpoint);
  const { data: stats } = useLiveOperation("endpointStats", { ...ref, range }, rendered.stats);
  const actions = useEndpointActions(endpoint);
  const shared = { endpoint, waiting: stats.backlog.count, actions, privileges: usePrivileges() };

  return (
    <>
      <PageHeader
        parent={{ href: paths.endpoints(tenantId), label: "Endpoints" }}
        title={nameOf(endpoint)}
        status={<Status of={conditionOf(endpoint)} />}
        description={endpoint.url ? <Id value={endpoint.url} /> : "Pull endpoint: its consumer asks for deliveries."}
        actions={
          <EndpointControls
            {...shared}
            deliveryHref={(delivery) => withQuery(`/endpoints/${endpointId}`, { tenant: tenantId, delivery })}
          >
            {actions.update && (
              <MenuItem dialog={<BackfillDialog endpoint={endpoint} />}>
                <History /> Backfill events
              </MenuItem>
            )}
          </EndpointControls>
        }
      />
      <Health {...shared} failuresHref={paths.deliveries(tenantId, { endpointId, status: "retrying,dead_letter" })} />
    </>
  );
}
