"use client";

import type { Delivery } from "@/lib/deliveries/read.ts";
import { nameEndpoint } from "../endpoints/wording.ts";
import { ActionDialog } from "../ui/action-dialog.tsx";
import { DialogButton } from "../ui/dialog.tsx";
import { ActionMenu, MenuItem } from "../ui/menu.tsx";
import { Notice } from "../ui/notice.tsx";
import type { ActionResult } from "../ui/result.ts";
import { type DeliveryAction, wording } from "./wording.ts";

interface ActionsProps {
  delivery: Delivery;
  /** What this user may do. Of those, only the ones that fit the delivery's state are offered. */
  allowed: readonly DeliveryAction[];
  run(action: DeliveryAction, deliveryId: string): Promise<ActionResult<unknown>>;
}

function offersFor({ delivery, allowed, run }: ActionsProps) {
  const fitting: DeliveryAction[] = delivery.finishedAt ? ["replay", "delete"] : ["send-now", "cancel", "delete"];
  return fitting
    .filter((action) => allowed.includes(action))
    .map((action) => {
      const { label, icon: Icon, will, done, effect } = wording[action];
      const dialog = (
        <ActionDialog
          key={action}
          title={label}
          description={`1 delivery of ${delivery.eventType} to ${nameEndpoint(delivery)} will be ${will}. ${effect}`}
          confirm={label}
          destructive={action === "delete"}
          action={() => run(action, delivery.id)}
          result={() => <Notice tone="good">The delivery was {done}.</Notice>}
        />
      );
      return { action, label, Icon, dialog };
    });
}

/** For the end of a row. */
export function DeliveryMenu(props: ActionsProps) {
  const offers = offersFor(props);
  if (offers.length === 0) return null;
  return (
    <ActionMenu label={`Actions for ${props.delivery.id}`}>
      {offers.map(({ action, label, Icon, dialog }) => (
        <MenuItem key={action} dialog={dialog} destructive={action === "delete"}>
          <Icon /> {label}
        </MenuItem>
      ))}
    </ActionMenu>
  );
}

/** For the side panel. */
export function DeliveryButtons(props: ActionsProps) {
  return (
    <div className="flex flex-wrap gap-2 empty:hidden">
      {offersFor(props).map(({ action, label, Icon, dialog }) => (
        <DialogButton
          key={action}
          dialog={dialog}
          {...(action === "delete" && { variant: "ghost", className: "ml-auto" })}
        >
          <Icon /> {label}
        </DialogButton>
      ))}
    </div>
  );
}
