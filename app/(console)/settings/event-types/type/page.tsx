import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { JsonBlock } from "@/app/_components/json-block.tsx";
import { load, requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { Card } from "@/components/ui/card.tsx";
import { Code } from "@/components/ui/code.tsx";
import { DescriptionList } from "@/components/ui/description-list.tsx";
import { TextLink } from "@/components/ui/link.tsx";
import { type EventType, getEventType } from "@/lib/event-types/read.ts";
import { saveEventType } from "@/lib/event-types/save.ts";
import { isAllowed } from "@/lib/operation.ts";
import { Marks } from "../marks.tsx";
import { EventTypeForm } from "./form.tsx";

export const metadata: Metadata = { title: "Event type" };

/** The name is in the query because it may hold slashes. */
export default async function EventTypePage(props: PageProps) {
  const [user, { tenant, name }] = await Promise.all([requireUser(), queryOf(props)]);
  const mayEdit = isAllowed(user, saveEventType);
  if (!name) {
    if (!mayEdit) redirect(paths.noAccess);
    return (
      <Card title="Register type" className="max-w-4xl">
        <EventTypeForm />
      </Card>
    );
  }

  const type = await load(getEventType, { name });
  return (
    <Card
      title={
        <span className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <Code>{type.name}</Code> <Marks type={type} />
        </span>
      }
      actions={<TextLink href={paths.events(tenant, { type: type.name })}>See its events</TextLink>}
      className="max-w-4xl"
    >
      {mayEdit ? (
        <EventTypeForm key={type.name} type={{ ...type, schema: type.schema?.text, example: type.example?.text }} />
      ) : (
        <ReadOnly type={type} />
      )}
    </Card>
  );
}

function ReadOnly({ type: { description, version, deprecation, schema, example } }: { type: EventType }) {
  return (
    <div className="flex flex-col gap-4">
      <DescriptionList items={{ Description: description, Version: version, Deprecation: deprecation }} />
      {schema && <JsonBlock label="Schema" text={schema.text} />}
      {example && <JsonBlock label="Example" text={example.text} />}
    </div>
  );
}
