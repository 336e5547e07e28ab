import { Inbox, Rabbit, Table2 } from "lucide-react";
import type { Source } from "@/lib/sources/resource.ts";

export type SourceOf<Kind extends Source["kind"]> = Extract<Source, { kind: Kind }>;

export const kinds = {
  table: {
    label: "Watched table",
    icon: Table2,
    add: "Watch a table",
    about: "Inserts, updates and deletes become events, in the writer's own transaction.",
  },
  inbound: {
    label: "Inbound URL",
    icon: Inbox,
    add: "Receive webhooks",
    about: "A public URL for a provider's callbacks. Each verified request becomes an event.",
  },
  rabbitmq: {
    label: "RabbitMQ",
    icon: Rabbit,
    add: "Consume RabbitMQ",
    about: "CloudEvents from a topic exchange become events. Each is acknowledged once it is stored.",
  },
};

export const schemeLabels = {
  standard: "Standard Webhooks or Svix",
  github: "GitHub",
  stripe: "Stripe",
  slack: "Slack",
  shopify: "Shopify",
  token: "Shared token",
};

export function describeAccess({ published, readers }: Source): string {
  if (!published) return "Internal";
  return readers ? `Published to ${readers.join(", ") || "nobody"}` : "Published";
}
