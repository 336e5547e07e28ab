import { z } from "zod";
import type { Sql } from "../db/database.ts";
import { countActivity, countsSchema } from "../inbound/activity.ts";
import { tenantState } from "../inbound/tenant.ts";
import { sourceNameSchema, sourceTenantSchema } from "../sources/fields.ts";
import { type SourceState, sourceKind } from "../sources/kind.ts";
import { brokerUrlSchema, withoutPassword } from "./url.ts";

const amqpName = z
  .string()
  .trim()
  .regex(/^[ -~]{1,255}$/, "Must be 1 to 255 ASCII characters.");

const options = z.strictObject({
  topics: z
    .array(amqpName)
    .max(100)
    .describe("Binding keys, such as `order.*` or `#`. With none, nothing is consumed."),
  publishSystemEvents: z.boolean().describe("Publishes the system tenant's events to the exchange, keyed by type."),
});

export interface BrokerConfig extends z.output<typeof options> {
  /** Without its password. */
  url: string;
  exchange: string;
  queue?: string;
  /** AMQP cannot list a queue's bindings, so the ones to undo are remembered here. */
  formerTopics: string[];
}

export interface BrokerSecrets {
  url: string;
}

/** The id keeps two instances on one broker from taking each other's messages. */
export function queueOf({ id, name }: { id: string; name: string }, { queue }: BrokerConfig): string {
  return queue ?? `hookwell.${name}.${id}`;
}

export const rabbitmqKind = sourceKind({
  createInput: z.strictObject({
    name: sourceNameSchema,
    tenant: sourceTenantSchema.default("default"),
    url: brokerUrlSchema,
    exchange: amqpName.describe("Declared as a durable topic exchange if it does not exist."),
    queue: amqpName.optional().describe("Declared as durable if it does not exist. By default, the source's own."),
    ...options.partial().shape,
  }),
  updateInput: options.extend({ url: brokerUrlSchema }).partial(),
  resource: z.object({
    url: z.string().describe("Without its password."),
    exchange: z.string(),
    queue: z.string(),
    ...options.shape,
    unpublished: z.int().describe("Events of the system tenant that the broker has yet to confirm."),
    counts: countsSchema.describe("Of the last 24 hours."),
  }),

  create: (_, { name, tenant, url, topics = ["#"], publishSystemEvents = false, ...names }) => ({
    name,
    tenantId: tenant,
    config: {
      url: withoutPassword(url),
      ...names,
      topics,
      publishSystemEvents,
      formerTopics: [],
    } satisfies BrokerConfig,
    secrets: { url } satisfies BrokerSecrets,
  }),

  update(_, source, { url, ...changes }) {
    const config = source.config as BrokerConfig;
    const { topics = config.topics, publishSystemEvents = config.publishSystemEvents } = changes;
    const formerTopics = [...new Set([...config.formerTopics, ...config.topics])].filter(
      (old) => !topics.includes(old),
    );
    // A form that sends back the URL as it was shown does not mean to drop the password.
    const newUrl = url === config.url ? undefined : url;
    return {
      config: { ...config, url: withoutPassword(newUrl ?? config.url), topics, publishSystemEvents, formerTopics },
      secrets: newUrl && ({ url: newUrl } satisfies BrokerSecrets),
    };
  },

  async describe({ db: { sql } }, source) {
    const config = source.config as BrokerConfig;
    const { url, exchange, topics, publishSystemEvents } = config;
    const [waiting] = await sql<{ count: number }[]>`
      select count(*)::int from webhooks.broker_outbox where source_id = ${source.id}`;
    return {
      ...{ url, exchange, queue: queueOf(source, config), topics, publishSystemEvents },
      unpublished: waiting?.count ?? 0,
      counts: await countActivity(sql, source.id),
      state: (await tenantState(sql, source)) ?? (await linkState(sql, source.id)),
    };
  },
});

async function linkState(sql: Sql, sourceId: string): Promise<SourceState> {
  const [link] = await sql<SourceState[]>`
    select status, message from webhooks.broker_link where source_id = ${sourceId} and expires_at > now()`;
  return link ?? { status: "connecting", message: "Waiting for a worker to take this source." };
}
