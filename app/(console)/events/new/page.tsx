import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/inputs.ts";
import { paths } from "@/app/paths.ts";
import { Card } from "@/components/ui/card.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { publishEvent } from "@/lib/events/publish.ts";
import { isAllowed } from "@/lib/operation.ts";
import { PublishForm } from "./form.tsx";

export const metadata: Metadata = { title: "Publish event" };

export default async function NewEventPage(props: PageProps) {
  const [user, { tenant }] = await Promise.all([requireUser(), queryOf(props)]);
  if (!isAllowed(user, publishEvent)) redirect(paths.noAccess);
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
