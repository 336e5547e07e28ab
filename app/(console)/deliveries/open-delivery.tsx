"use client";

import { DeliveryBody, useOpenDelivery } from "@/app/_components/open-delivery.tsx";
import { type Output, useLiveOperation, useOperation } from "@/app/_data/use-operation.ts";
import { paths } from "@/app/paths.ts";
import { DeliveryButtons } from "@/components/deliveries/actions.tsx";
import { DeliveryPanel, UnreadDelivery } from "@/components/deliveries/panel.tsx";
import type { DeliveryAction } from "@/components/deliveries/wording.ts";
import { changeDeliveryAction } from "./actions.ts";
import { useAllowedActions } from "./allowed.ts";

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
  return <UnreadDelivery error={delivery.error ?? attempts.error} onClose={onClose} />;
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
      body={<DeliveryBody {...delivery} />}
      actions={<DeliveryButtons delivery={delivery} allowed={useAllowedActions()} run={run} />}
      links={{ endpoint: paths.endpoint(tenantId, endpointId), event: paths.event(tenantId, eventId) }}
      onClose={first.onClose}
    />
  );
}
