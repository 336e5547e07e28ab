import { Lock } from "lucide-react";
import type { Metadata } from "next";
import { ButtonLink } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";

export const metadata: Metadata = { title: "No access" };

export default function NoAccessPage() {
  return (
    <EmptyState isPage icon={Lock} title="No access" action={<ButtonLink href="/">Go to Home</ButtonLink>}>
      Your role does not allow that page. An admin of the instance can change your role.
    </EmptyState>
  );
}
