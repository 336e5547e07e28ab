"use client";

import { TriangleAlert } from "lucide-react";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";

export default function ErrorPage({ error, retry }: { error: Error & { digest?: string }; retry(): void }) {
  const action = <Button onClick={() => retry()}>Try again</Button>;
  return (
    <EmptyState isPage icon={TriangleAlert} title="This page could not be loaded" action={action}>
      The database may be out of reach. {error.digest && `The server's log has the cause, under ${error.digest}.`}
    </EmptyState>
  );
}
