"use client";

import { useSearchParams } from "next/navigation";
import { SubscriptionEditor } from "../editor.tsx";

export default function NewSubscriptionPage() {
  return <SubscriptionEditor endpointId={useSearchParams().get("endpointId") ?? ""} />;
}
