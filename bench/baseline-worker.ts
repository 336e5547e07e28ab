import { setTimeout as sleep } from "node:timers/promises";
import { Logger, run, type Task } from "graphile-worker";
import postgres from "postgres";
import { answerParent, givenOptions } from "./harness/ipc.ts";
import type { ReceiverAddress } from "./harness/reception.ts";
import { createPoster, requestsAtOnce } from "./senders/post.ts";
import { shaping, type Target } from "./traffic/workload.ts";

export interface BaselineOptions extends ReceiverAddress {
  databaseUrl: string;
  filteredAndShaped: boolean;
}

const eventsPerRouting = 1000;
const idlePollMs = 5;

const options = givenOptions<BaselineOptions>();
// postgres.js prepares and pipelines its statements by default.
const sql = postgres(options.databaseUrl, { max: 32 });
const posterFor = createPoster(options);
const endpoints = await sql<(Target & { id: number })[]>`select * from endpoint`;
const postTo = new Map(endpoints.map((endpoint) => [endpoint.id, posterFor(endpoint)]));

const deliver: Task = async (payload, { job }) => {
  const { deliveryId, eventId, endpointId } = payload as { deliveryId: number; eventId: number; endpointId: number };
  const [event] = await sql<{ data: string; publishedAt: Date }[]>`
    with claimed as (insert into attempt (delivery_id, number) values (${deliveryId}::bigint, ${job.attempts}::int))
    select data, created_at as "publishedAt" from event where id = ${eventId}::bigint`;
  const post = postTo.get(endpointId);
  if (!event || !post) throw new Error(`Delivery ${deliveryId} has no event or no endpoint.`);
  const data = options.filteredAndShaped ? filterAndShape(event.data) : event.data;
  if (data === undefined) return;

  const startedAt = Date.now();
  const { status, excerpt } = await post({ eventId: `evt_${eventId}`, publishedAt: event.publishedAt, data });
  await sql`
    with recorded as (
      update attempt
      set http_status = ${status}::int, duration_ms = ${Date.now() - startedAt}::int, response_excerpt = ${excerpt}
      where delivery_id = ${deliveryId}::bigint and number = ${job.attempts}::int
    )
    update delivery set status = ${status < 300 ? "delivered" : "failed"}, finished_at = now()
    where id = ${deliveryId}::bigint`;
};

function filterAndShape(data: string): string | undefined {
  const order = JSON.parse(data);
  if (order.total < shaping.minTotal || !shaping.statuses.includes(order.status)) return undefined;
  order.customer[shaping.hiddenCustomerField] = undefined;
  return JSON.stringify(order);
}

/** Turns a batch of the outbox into deliveries and their jobs. A named queue keeps an ordering key's jobs in turn. */
async function route(): Promise<boolean> {
  const jobs = await sql`
    with taken as (
      delete from outbox
      where event_id = any (array(select event_id from outbox order by event_id limit ${eventsPerRouting}::int))
      returning *
    ), matched as (
      select nextval('delivery_id_seq') as id, event_id, endpoint.id as endpoint_id, ordering_key
      from taken join endpoint using (tenant)
      order by event_id
    ), created as (
      insert into delivery (id, event_id, endpoint_id) overriding system value
      select id, event_id, endpoint_id from matched
    )
    select (select count(*) from graphile_worker.add_jobs(specs))
    from (
      select array_agg((
        'deliver', json_build_object('deliveryId', id, 'eventId', event_id, 'endpointId', endpoint_id),
        endpoint_id || ':' || ordering_key, null, null, null, null, null
      )::graphile_worker.job_spec) as specs
      from matched
    ) as batch
    where specs is not null`;
  return jobs.length > 0;
}

await run({
  connectionString: options.databaseUrl,
  taskList: { deliver },
  noHandleSignals: true,
  logger: new Logger(() => (level, message) => {
    if (level === "error") console.error(message);
  }),
  preset: {
    worker: {
      concurrentJobs: requestsAtOnce,
      preparedStatements: true,
      localQueue: { size: 1000 },
      completeJobBatchDelay: 10,
      failJobBatchDelay: 10,
      pollInterval: 100,
    },
  },
});
answerParent({});

while (true) {
  if (!(await route())) await sleep(idlePollMs);
}
