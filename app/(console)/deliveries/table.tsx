"use client";

import type { ComponentProps } from "react";
import { useOpenDelivery } from "@/app/_components/open-delivery.tsx";
import { DeliveryMenu } from "@/components/deliveries/actions.tsx";
import { DeliveriesTable } from "@/components/deliveries/table.tsx";
import type { Delivery } from "@/lib/deliveries/read.ts";
import { changeDeliveryAction } from "./actions.ts";
import { useAllowedActions } from "./allowed.ts";

type Props = Pick<ComponentProps<typeof DeliveriesTable>, "deliveries" | "without" | "selection" | "empty">;

/** Its rows open the page's `OpenDelivery`, and offer what the user may do. */
export function ConsoleDeliveries(props: Props) {
  const allowed = useAllowedActions();
  const menuOf = (delivery: Delivery) => (
    <DeliveryMenu delivery={delivery} allowed={allowed} run={changeDeliveryAction} />
  );
  return <DeliveriesTable {...props} {...useOpenDelivery()} menuOf={allowed.length > 0 ? menuOf : undefined} />;
}
