"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { DeliveryMenu } from "@/components/deliveries/actions.tsx";
import { DeliveriesTable } from "@/components/deliveries/table.tsx";
import type { Delivery } from "@/lib/deliveries/read.ts";
import { changeDeliveryAction } from "../../deliveries/actions.ts";
import { useAllowedActions } from "../../deliveries/allowed.ts";
import { useOpenDelivery } from "../../deliveries/open-delivery.tsx";

interface EventDeliveriesProps {
  deliveries: Delivery[];
  /** How often the page is read again while the event is under way. */
  refreshMs?: number;
  empty: ReactNode;
}

export function EventDeliveries({ deliveries, refreshMs, empty }: EventDeliveriesProps) {
  const router = useRouter();
  const allowed = useAllowedActions();
  useEffect(() => {
    if (!refreshMs) return;
    const timer = setInterval(() => document.hidden || router.refresh(), refreshMs);
    return () => clearInterval(timer);
  }, [refreshMs, router]);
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
