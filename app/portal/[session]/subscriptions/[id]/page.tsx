"use client";

import { useParams } from "next/navigation";
import { Loaded } from "@/app/portal/_parts/loaded.tsx";
import { useRead } from "@/app/portal/_session/use-portal.ts";
import { SubscriptionEditor } from "../editor.tsx";

export default function SubscriptionPage() {
  const { id } = useParams<{ id: string }>();
  return (
    <Loaded read={useRead("getSubscription", { subscriptionId: id }, false)}>
      {(subscription) => <SubscriptionEditor endpointId={subscription.endpointId} subscription={subscription} />}
    </Loaded>
  );
}
