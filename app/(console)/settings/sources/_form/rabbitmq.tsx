import { splitList } from "@/components/lists.ts";
import type { SourceOf } from "@/components/sources/kinds.ts";
import { Checkbox, Field, Input } from "@/components/ui/field.tsx";
import { NameField, Pair, TenantField, type TextOf } from "./shared.tsx";

export function readRabbitmq(form: FormData, text: TextOf) {
  return {
    name: text("name"),
    tenant: text("tenant"),
    url: text("url"),
    exchange: text("exchange"),
    queue: text("queue"),
    topics: splitList(form.get("topics")),
    publishSystemEvents: form.has("publishSystemEvents"),
  };
}

export function RabbitmqFields({ source }: { source?: SourceOf<"rabbitmq"> }) {
  const urlHint = source
    ? "Left as it is, it keeps its password."
    : "Its password is encrypted, and never shown again.";
  return (
    <>
      <Pair>
        {!source && (
          <>
            <NameField hint="Names this source." />
            <TenantField />
          </>
        )}
        <Field name="url" label="Broker URL" hint={urlHint}>
          <Input defaultValue={source?.url} placeholder="amqps://user:password@host/vhost" spellCheck={false} />
        </Field>
        <Field name="topics" label="Topics" hint="Binding keys such as order.* or #, with commas.">
          <Input defaultValue={source?.topics.join(", ") ?? "#"} spellCheck={false} />
        </Field>
        {!source && (
          <>
            <Field name="exchange" label="Exchange" hint="Declared as a durable topic exchange if it is missing.">
              <Input spellCheck={false} />
            </Field>
            <Field name="queue" label="Queue" optional hint="By default, a durable queue of its own.">
              <Input spellCheck={false} />
            </Field>
          </>
        )}
      </Pair>
      <Checkbox
        name="publishSystemEvents"
        label="Publish the system tenant's events to the exchange"
        hint="Alerts, and changes to endpoints and subscriptions."
        defaultChecked={source?.publishSystemEvents}
      />
    </>
  );
}
