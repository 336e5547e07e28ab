import { SearchX } from "lucide-react";
import { EmptyState } from "@/components/ui/empty-state.tsx";

/** The console's own not-found page would offer a way into the console from inside the frame. */
export default function UnknownPage() {
  return (
    <EmptyState isPage icon={SearchX} title="Not found">
      There is nothing at this address.
    </EmptyState>
  );
}
