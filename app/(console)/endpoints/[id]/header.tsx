"use client";

import { History } from "lucide-react";
import { type Output, useLiveOperation } from "@/app/_data/use-operation.ts";
import { paths } from "@/app/paths.ts";
import { EndpointHeader } from "@/components/endpoints/header.tsx";
import { MenuItem } from "@/components/ui/menu.tsx";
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

  return (
    <EndpointHeader
      endpoint={endpoint}
      waiting={stats.backlog.count}
      actions={actions}
      privileges={usePrivileges()}
      listHref={paths.endpoints(tenantId)}
      deliveryHref={(delivery) => paths.endpoint(tenantId, endpointId, { delivery })}
      deliveriesHref={(filter) => paths.deliveries(tenantId, filter)}
    >
      {actions.update && (
        <MenuItem dialog={<BackfillDialog endpoint={endpoint} />}>
          <History /> Backfill events
        </MenuItem>
      )}
    </EndpointHeader>
  );
}
