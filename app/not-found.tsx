import { SearchX } from "lucide-react";
import { ButtonLink } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";

export default function NotFound() {
  return (
    <EmptyState isPage icon={SearchX} title="Not found" action={<ButtonLink href="/">Go to Home</ButtonLink>}>
      There is nothing at this address. The record may have been deleted, or may belong to another tenant.
    </EmptyState>
  );
}
