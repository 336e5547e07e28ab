import { z } from "zod";
import type { Database, Sql } from "../db/database.ts";
import { alongIndex } from "../db/scan.ts";
import { isOfPublicEvent, seesInternal } from "../event-types/visibility.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { errorCodeSchema } from "./summary.ts";

/** The gravest first. */
const reasons = ["gone", "disabled", "lacks_secret", "unhealthy", "failing", "throttled", "paused"] as const;

/** One or two failures in a row are what retries are for. */
const failuresWorthALook = 3;
const shown = 6;

const troubledEndpointSchema = z.object({
  endpointId: z.string(),
  tenantId: z.string(),
  name: z.string().describe("Its name, or else its URL or id."),
  reason: z.enum(reasons),
  since: z.iso.datetime().nullable(),
  failures: z.int().describe("Attempts that failed since the last success."),
  lastErrorCode: errorCodeSchema.nullable(),
  lastHttpStatus: z.int().nullable(),
  waiting: z.int().describe("Unfinished deliveries."),
});

const deadLetterSchema = z.object({
  deliveryId: z.string(),
  tenantId: z.string(),
  eventType: z.string(),
  endpointName: z.string(),
  lastErrorCode: errorCodeSchema.nullable(),
  lastHttpStatus: z.int().nullable(),
  finishedAt: z.iso.datetime(),
});

export type TroubledEndpoint = z.output<typeof troubledEndpointSchema>;
export type DeadLetter = z.output<typeof deadLetterSchema>;

export const getAttention = operation({
  name: "stats.get_attention",
  summary: "List the endpoints that need attention, and the newest dead letters",
  permission: "webhooks.view",
  input: z.strictObject({ tenantId: tenantIdSchema.optional() }),
  output: z.object({
    endpoints: z.array(troubledEndpointSchema).describe(`The ${shown} gravest.`),
    endpointCount: z.int(),
    deadLetters: z.array(deadLetterSchema),
  }),
  async run({ db, principal }, { tenantId }) {
    const [troubled, deadLetters] = await Promise.all([
      troubledEndpoints(db, tenantId),
      newestDeadLetters(db, tenantId, !seesInternal(principal)),
    ]);
    return {
      endpoints: troubled.map(({ total, since, ...rest }) => ({ ...rest, since: since?.toISOString() ?? null })),
      endpointCount: troubled[0]?.total ?? 0,
      deadLetters: deadLetters.map((row) => ({ ...row, finishedAt: row.finishedAt.toISOString() })),
    };
  },
});

function nameOfEndpoint(sql: Sql) {
  return sql`coalesce(e.name, e.url, webhooks.public_id('ep', e.id))`;
}

function troubledEndpoints({ sql }: Database, tenantId: string | undefined) {
  return sql<(Omit<TroubledEndpoint, "since"> & { since: Date | null; total: number })[]>`
    with judged as (
      select e.id, e.tenant_id, ${nameOfEndpoint(sql)} as name, l.streak,
        case when e.status = 'active' then to_timestamp((l.streak ->> 'since')::float8 / 1000)
          else e.status_changed_at end as since,
        case
          when e.status = 'disabled' then case e.disabled_reason when 'gone' then 'gone' else 'disabled' end
          when e.status = 'paused' then
            case when exists (select from webhooks.queue where endpoint_id = e.id) then 'paused' end
          when l.lacks_secret then 'lacks_secret'
          when l.health = 'unhealthy' then 'unhealthy'
          when (l.streak ->> 'failures')::int >= ${failuresWorthALook}::int then 'failing'
          when to_timestamp((l.pace ->> 'notBefore')::float8 / 1000) > webhooks.now() then 'throttled'
        end as reason
      from webhooks.endpoint e join webhooks.lane l on l.endpoint_id = e.id
      where e.deleted_at is null ${tenantId ? sql`and e.tenant_id = ${tenantId}` : sql``}
    ), gravest as (
      select *, count(*) over ()::int as total, array_position(${[...reasons]}::text[], reason) as rank
      from judged where reason is not null order by rank, id limit ${shown}
    )
    select webhooks.public_id('ep', id) as endpoint_id, tenant_id, name, reason, since, total,
      coalesce((streak ->> 'failures')::int, 0) as failures,
      streak ->> 'lastErrorCode' as last_error_code, (streak ->> 'lastHttpStatus')::int as last_http_status,
      (select count(*)::int from webhooks.queue where endpoint_id = gravest.id) as waiting
    from gravest order by rank, id`;
}

function newestDeadLetters({ sql }: Database, tenantId: string | undefined, onlyPublic: boolean) {
  const { where, order } = alongIndex(sql, { trouble: "dead_letter", tenant_id: tenantId });
  return sql<(Omit<DeadLetter, "finishedAt"> & { finishedAt: Date })[]>`
    select webhooks.public_id('dlv', d.id) as delivery_id, d.tenant_id, d.event_type, d.last_error_code,
      d.last_http_status, coalesce(d.finished_at, d.created_at) as finished_at, ${nameOfEndpoint(sql)} as endpoint_name
    from (
      select * from webhooks.delivery where ${where} and ${onlyPublic ? isOfPublicEvent(sql) : sql`true`}
      order by ${order} limit ${shown}) as d
    join webhooks.endpoint e on e.id = d.endpoint_id
    order by d.id desc`;
}
