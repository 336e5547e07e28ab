"use client";

import { BookOpen } from "lucide-react";
import { Catalogue } from "@/components/portal/catalogue.tsx";
import { Card } from "@/components/ui/card.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { useCatalogue } from "../../_parts/catalogue.ts";
import { Loaded } from "../../_parts/loaded.tsx";

export default function EventTypesPage() {
  return (
    <>
      <PageHeader title="Event types" description="What an endpoint can subscribe to." />
      <Loaded read={useCatalogue()}>
        {(entries) => (
          <Card flush>
            <Catalogue entries={entries} />
            {entries.length === 0 && (
              <EmptyState icon={BookOpen} title="No event types yet">
                They appear here with the first events. Until then, an endpoint can subscribe to all.
              </EmptyState>
            )}
          </Card>
        )}
      </Loaded>
    </>
  );
}
