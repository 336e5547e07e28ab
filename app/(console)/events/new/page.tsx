import type { Metadata } from "next";
import { requireAllowed } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { Card } from "@/components/ui/card.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { publishEvent } from "@/lib/events/publish.ts";
import { PublishForm } from "./form.tsx";

export const metadata: Metadata = { title: "Publish event" };

export default async function NewEventPage(props: PageProps) {
  await requireAllowed(publishEvent);
  const { tenant } = await queryOf(props);
  return (
    <>
      <PageHeader
        title="Publish event"
        description="This is a real event: every endpoint that subscribes to its type receives it."
        parent={{ href: paths.events(tenant), label: "Events" }}
      />
      <Card className="max-w-3xl">
        <PublishForm />
      </Card>
    </>
  );
}
