import { useUser } from "@/app/_components/user.tsx";
import type { DeliveryAction } from "@/components/deliveries/wording.ts";
import { can } from "@/lib/access/principal.ts";

export function useAllowedActions(): DeliveryAction[] {
  const user = useUser();
  const actions: DeliveryAction[] = ["send-now", "replay", "cancel", "delete"];
  return actions.filter((action) => can(user, action === "delete" ? "webhooks.admin" : "webhooks.manage"));
}
