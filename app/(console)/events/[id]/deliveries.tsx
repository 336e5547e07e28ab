"use client";

import type { ReactNode } from "react";
import { useOpenDelivery } from "@/app/_components/delivery-panel.tsx";
import { DeliveryMenu } from "@/components/deliveries/actions.tsx";
import { DeliveriesTable } from "@/components/deliveries/table.tsx";
import type { Delivery } from "@/lib/deliveries/read.ts";
import { changeDeliveryAction } from "../../deliveries/actions.ts";
import { useAllowedActions } from "../../deliveries/allowed.ts";

export function EventDeliveries({ deliveries, empty }: { deliveries: Delivery[]; empty: ReactNode }) {
  const allowed = useAllowedActions();
  return (
    <DeliveriesTable
      deliveries={deliveries}
      {...useOpenDelivery()}
      without={["Event type", "Tenant"]}
      menuOf={(delivery) => <DeliveryMenu delivery={delivery} allowed={allowed} run={changeDeliveryAction} />}
      empty={empty}
    />
  );
}
