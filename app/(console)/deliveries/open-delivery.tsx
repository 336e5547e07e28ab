"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { JsonBlock } from "@/app/_components/json-block.tsx";
import { type Output, useLiveOperation, useOperation } from "@/app/_data/use-operation.ts";
import { paths, withQuery } from "@/app/paths.ts";
import { DeliveryButtons } from "@/components/deliveries/actions.tsx";
import { DeliveryPanel } from "@/components/deliveries/panel.tsx";
import type { DeliveryAction } from "@/components/deliveries/wording.ts";
import { Notice } from "@/components/ui/notice.tsx";
import { SidePanel } from "@/components/ui/side-panel.tsx";
import { changeDeliveryAction } from "./actions.ts";
import { useAllowedActions } from "./allowed.ts";

/** The URL's `delivery`, as props for a `DeliveriesTable`. Opening one leaves the list behind it as it is. */
export function useOpenDelivery() {
  const pathname = usePathname();
  const query = useSearchParams();
  return {
    currentId: query.get("delivery"),
    hrefOf: (delivery?: { id: string }) =>
      withQuery(pathname, { ...Object.fromEntries(query), delivery: delivery?.id }),
    onOpen: (href: string) => history.pushState(null, "", href),
  };
}

/** The side panel of the URL's `delivery`. */
export function OpenDelivery() {
  const { currentId, hrefOf, onOpen } = useOpenDelivery();
  return currentId && <Loading key={currentId} deliveryId={currentId} onClose={() => onOpen(hrefOf())} />;
}

function Loading({ deliveryId, onClose }: { deliveryId: string; onClose(): void }) {
  const delivery = useOperation("delivery", { deliveryId });
  const attempts = useOperation("deliveryAttempts", { deliveryId });
  if (delivery.data && attempts.data)
    return <Live delivery={delivery.data} attempts={attempts.data} onClose={onClose} />;
  const error = delivery.error ?? attempts.error;
  return (
    error && (
      <SidePanel title="Delivery" onClose={onClose}>
        <Notice tone="bad">{error.message}</Notice>
      </SidePanel>
    )
  );
}

function Live(first: { delivery: Output<"delivery">; attempts: Output<"deliveryAttempts">; onClose(): void }) {
  const { id: deliveryId, tenantId, endpointId, eventId } = first.delivery;
  const { data: delivery } = useLiveOperation("delivery", { deliveryId }, first.delivery);
  const { data: attempts } = useLiveOperation("deliveryAttempts", { deliveryId }, first.attempts);

  async function run(action: DeliveryAction) {
    const result = await changeDeliveryAction(action, deliveryId);
    if (result.ok && action === "delete") first.onClose();
    return result;
  }

  return (
    <DeliveryPanel
      delivery={delivery}
      attempts={attempts.data}
      body={
        delivery.body === null ? (
          <p className="text-muted">
            {delivery.bodyHidden
              ? "The body holds personal data, which is hidden from your role."
              : "There is no body: its data was erased, or a code hook failed to shape it."}
          </p>
        ) : (
          <JsonBlock label="Request body" text={delivery.body} />
        )
      }
      actions={<DeliveryButtons delivery={delivery} allowed={useAllowedActions()} run={run} />}
      links={{ endpoint: paths.endpoint(tenantId, endpointId), event: paths.event(tenantId, eventId) }}
      onClose={first.onClose}
    />
  );
}
