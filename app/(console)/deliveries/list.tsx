"use client";

import { ChevronDown, SearchX, Send } from "lucide-react";
import { parseAsArrayOf, parseAsString, useQueryState } from "nuqs";
import { ListChanges, useSteadyList } from "@/app/_components/steady-list.tsx";
import type { Filter } from "@/app/_data/delivery-filter.ts";
import type { Output } from "@/app/_data/use-operation.ts";
import { paths } from "@/app/paths.ts";
import { wording } from "@/components/deliveries/wording.ts";
import { Button, ButtonLink } from "@/components/ui/button.tsx";
import { Card } from "@/components/ui/card.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { Menu, MenuItem } from "@/components/ui/menu.tsx";
import { NoneSoFar } from "@/components/ui/none-so-far.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { useAllowedActions } from "./allowed.ts";
import { BulkDialog } from "./bulk.tsx";
import { ConsoleDeliveries } from "./table.tsx";

interface DeliveryListProps {
  tenantId?: string;
  filter: Filter;
  cursor?: string;
  rendered: Output<"deliveries">;
}

export function DeliveryList({ tenantId, filter, cursor, rendered }: DeliveryListProps) {
  const { rows, changes } = useSteadyList("deliveries", { tenantId, ...filter, cursor }, rendered);
  const allowed = useAllowedActions();
  const [selected, select] = useQueryState("selected", parseAsArrayOf(parseAsString).withDefault([]));
  // An action must never reach a selected row that is out of sight.
  const ids = selected.filter((id) => rows.some((row) => row.id === id));
  const canAct = allowed.length > 0 && rows.length > 0;

  const bulkButton = (
    <Button size="sm" variant={ids.length > 0 ? "primary" : "secondary"}>
      {ids.length > 0 ? `Act on ${ids.length} selected` : "Act on all matching"} <ChevronDown />
    </Button>
  );
  return (
    <Card flush>
      <div className="flex items-center justify-between gap-2 border-b px-4 py-2">
        <ListChanges {...changes} />
        {canAct && (
          <Menu trigger={bulkButton}>
            {allowed.map((action) => {
              const { label, icon: Icon } = wording[action];
              const target = { tenantId, filter: ids.length > 0 ? { ids } : filter };
              return (
                <MenuItem
                  key={action}
                  destructive={action === "delete"}
                  dialog={<BulkDialog action={action} {...target} onStarted={() => select(null)} />}
                >
                  <Icon /> {label}
                </MenuItem>
              );
            })}
          </Menu>
        )}
      </div>
      <ConsoleDeliveries
        deliveries={rows}
        without={tenantId ? ["Tenant"] : []}
        selection={canAct ? { ids, onChange: select } : undefined}
        empty={
          rendered.nextCursor ? (
            <NoneSoFar />
          ) : (
            <NoDeliveries tenantId={tenantId} isFiltered={Object.keys(filter).length > 0 || Boolean(cursor)} />
          )
        }
      />
      <Pager nextCursor={rendered.nextCursor} />
    </Card>
  );
}

function NoDeliveries({ tenantId, isFiltered }: { tenantId?: string; isFiltered: boolean }) {
  return isFiltered ? (
    <EmptyState
      icon={SearchX}
      title="No delivery matches"
      action={<ButtonLink href={paths.deliveries(tenantId)}>Show all deliveries</ButtonLink>}
    >
      Any that come to match this filter are announced above.
    </EmptyState>
  ) : (
    <EmptyState
      icon={Send}
      title="No deliveries yet"
      action={<ButtonLink href={paths.endpoints(tenantId)}>Go to endpoints</ButtonLink>}
    >
      An event makes one delivery for each endpoint that subscribes to it.
    </EmptyState>
  );
}
