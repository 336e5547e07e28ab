import { Send } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { DeliveryBody, useOpenDelivery } from "@/app/_components/open-delivery.tsx";
import type { Filter } from "@/app/_data/delivery-filter.ts";
import { DeliveryButtons, DeliveryMenu } from "@/components/deliveries/actions.tsx";
import { DeliveryPanel, UnreadDelivery } from "@/components/deliveries/panel.tsx";
import { DeliveriesTable } from "@/components/deliveries/table.tsx";
import type { DeliveryAction } from "@/components/deliveries/wording.ts";
import { Card } from "@/components/ui/card.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { NoneSoFar } from "@/components/ui/none-so-far.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { usePortal, useRead } from "../_session/use-portal.ts";
import { Loaded } from "./loaded.tsx";

function useDeliveryActions() {
  const { call, mayManage } = usePortal();
  const allowed: DeliveryAction[] = mayManage ? ["send-now", "replay"] : [];
  const run = (action: DeliveryAction, deliveryId: string) =>
    call(action === "replay" ? "replayDelivery" : "sendDeliveryNow", { deliveryId });
  return { allowed, run };
}

interface DeliveryListProps {
  filter: Filter;
  title?: string;
  actions?: ReactNode;
}

/** With the side panel of the URL's `delivery`. */
export function DeliveryList({ filter, ...card }: DeliveryListProps) {
  const cursor = useSearchParams().get("cursor") ?? undefined;
  const opener = useOpenDelivery();
  const actions = useDeliveryActions();
  const isNarrowed = Object.keys(filter).some((name) => name !== "endpointId");
  const empty = (
    <EmptyState icon={Send} title={isNarrowed ? "No delivery matches" : "No deliveries yet"}>
      {isNarrowed ? "Try fewer filters." : "Each event that is sent shows here, with the receiver's answer."}
    </EmptyState>
  );
  return (
    <>
      <Loaded read={useRead("listDeliveries", { ...filter, cursor, limit: 25 })}>
        {({ data, nextCursor }) => (
          <Card flush {...card}>
            <DeliveriesTable
              deliveries={data}
              {...opener}
              without={filter.endpointId ? ["Endpoint", "Tenant"] : ["Tenant"]}
              menuOf={(delivery) => <DeliveryMenu delivery={delivery} {...actions} />}
              empty={nextCursor ? <NoneSoFar /> : empty}
            />
            <Pager nextCursor={nextCursor} />
          </Card>
        )}
      </Loaded>
      {opener.currentId && (
        <OpenDelivery deliveryId={opener.currentId} onClose={() => opener.onOpen(opener.hrefOf())} />
      )}
    </>
  );
}

function OpenDelivery({ deliveryId, onClose }: { deliveryId: string; onClose(): void }) {
  const { paths } = usePortal();
  const actions = useDeliveryActions();
  const { data: delivery, error } = useRead("getDelivery", { deliveryId }, 2000);
  const { data: attempts, error: attemptsError } = useRead("listDeliveryAttempts", { deliveryId }, 2000);
  if (delivery && attempts) {
    return (
      <DeliveryPanel
        delivery={delivery}
        attempts={attempts.data}
        body={<DeliveryBody {...delivery} />}
        actions={<DeliveryButtons delivery={delivery} {...actions} />}
        links={{ endpoint: paths.endpoint(delivery.endpointId) }}
        showsTenant={false}
        onClose={onClose}
      />
    );
  }
  return <UnreadDelivery error={error ?? attemptsError} onClose={onClose} />;
}
