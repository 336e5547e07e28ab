-- All that Hookwell creates in schema `webhooks`, for review. Written by `npm run generate`.
-- Install it with `hookwell migrate`, which also creates Graphile Worker's schema, `webhooks_jobs`.

-- drizzle/0000_foundation.sql

create schema if not exists webhooks;

create table webhooks.migration (
  number integer primary key,
  applied_at timestamptz not null default now()
);

-- Tests and the demo replace this function to move time.
create function webhooks.clock_offset() returns interval
language sql stable parallel safe return interval '0';

-- Constant within a statement, so that it can bound an index scan.
create function webhooks.now() returns timestamptz
language sql stable parallel safe return statement_timestamp() + webhooks.clock_offset();

create function webhooks.clock() returns timestamptz
language sql volatile return clock_timestamp() + webhooks.clock_offset();

-- 52 bits of microseconds, then the end of a random UUID, which has 74 random bits. One expression, so it is inlined.
create function webhooks.new_id(made_at timestamptz) returns uuid
language sql volatile return (
  lpad(to_hex((date_part('epoch', made_at) * 1000000)::bigint), 13, '0') || right(encode(uuid_send(gen_random_uuid()), 'hex'), 19)
)::uuid;

create function webhooks.public_id(prefix text, id uuid) returns text
language sql immutable parallel safe return prefix || '_' || encode(uuid_send(id), 'hex');

-- drizzle/0001_tables.sql

CREATE TABLE "webhooks"."api_usage" (
	"actor" text COLLATE "C" PRIMARY KEY NOT NULL,
	"requests" bigint NOT NULL,
	"resets_at" timestamptz NOT NULL
);

CREATE TABLE "webhooks"."bulk_operation" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"tenant_id" text COLLATE "C",
	"action" text NOT NULL,
	"filter" jsonb NOT NULL,
	"status" text DEFAULT 'running' NOT NULL,
	"total" integer NOT NULL,
	"processed" integer DEFAULT 0 NOT NULL,
	"changed" integer DEFAULT 0 NOT NULL,
	"cursor" text,
	"actor" text NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"updated_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"finished_at" timestamptz
);

CREATE TABLE "webhooks"."catalogue" (
	"singleton" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"stamp" uuid DEFAULT gen_random_uuid() NOT NULL,
	"hooked_types" text[] DEFAULT '{}' NOT NULL,
	"is_strict" boolean DEFAULT false NOT NULL,
	CONSTRAINT "catalogue_singleton" CHECK ("webhooks"."catalogue"."singleton")
);

CREATE TABLE "webhooks"."event_type" (
	"name" text COLLATE "C" PRIMARY KEY NOT NULL,
	"description" text,
	"version" text,
	"schema" text,
	"example" text,
	"deprecation" text,
	"personal_data" boolean DEFAULT false NOT NULL,
	"published" boolean DEFAULT false NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"updated_at" timestamptz DEFAULT webhooks.now() NOT NULL
);

CREATE TABLE "webhooks"."public_subscription" (
	"id" uuid PRIMARY KEY NOT NULL
);

CREATE TABLE "webhooks"."unshaped_delivery" (
	"id" uuid PRIMARY KEY NOT NULL,
	"reason" text NOT NULL
);

CREATE TABLE "webhooks"."endpoint" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"number" integer GENERATED ALWAYS AS IDENTITY (sequence name "webhooks"."endpoint_number_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"tenant_id" text COLLATE "C" NOT NULL,
	"kind" text DEFAULT 'http' NOT NULL,
	"url" text,
	"delete_after_idle_seconds" integer,
	"name" text,
	"description" text,
	"metadata" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"internal_allowlist" text[] DEFAULT '{}' NOT NULL,
	"header_names" text[] DEFAULT '{}' NOT NULL,
	"encrypted_headers" text,
	"tls_parts" text[] DEFAULT '{}' NOT NULL,
	"encrypted_tls" text,
	"legacy_scheme" text,
	"legacy_header_name" text,
	"encrypted_legacy_secret" text,
	"body_format" text DEFAULT 'envelope' NOT NULL,
	"retry_schedule" integer[] NOT NULL,
	"timeout_seconds" integer NOT NULL,
	"max_concurrency" integer NOT NULL,
	"rate_limit" jsonb,
	"ordering" text DEFAULT 'none' NOT NULL,
	"status" text DEFAULT 'active' NOT NULL,
	"status_changed_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"disabled_reason" text,
	"collecting" boolean DEFAULT true NOT NULL,
	"version" integer DEFAULT 0 NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"updated_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"deleted_at" timestamptz
);

CREATE TABLE "webhooks"."endpoint_secret" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"endpoint_id" uuid NOT NULL,
	"kind" text NOT NULL,
	"encrypted_secret" text,
	"environment_variable" text,
	"fingerprint" text,
	"public_key" text,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"expires_at" timestamptz,
	"revoked_at" timestamptz
);

CREATE TABLE "webhooks"."subscription" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"endpoint_id" uuid NOT NULL,
	"event_types" text[] NOT NULL,
	"filter" text,
	"detail" text DEFAULT 'full' NOT NULL,
	"include_fields" text[],
	"exclude_fields" text[],
	"lock_keys" jsonb,
	"is_customer_owned" boolean DEFAULT false NOT NULL,
	"active" boolean DEFAULT true NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"updated_at" timestamptz DEFAULT webhooks.now() NOT NULL
);

CREATE TABLE "webhooks"."delivery" (
	"id" uuid PRIMARY KEY NOT NULL,
	"event_id" uuid NOT NULL,
	"endpoint_id" uuid NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"finished_at" timestamptz,
	"attempt_count" integer DEFAULT 0 NOT NULL,
	"last_http_status" smallint,
	"tenant_id" text COLLATE "C" NOT NULL,
	"event_type" text COLLATE "C" NOT NULL,
	"event_version" text,
	"status" text DEFAULT 'pending' NOT NULL,
	"trouble" text COLLATE "C" GENERATED ALWAYS AS (nullif(nullif(status, 'pending'), 'delivered')) STORED,
	"last_error_code" text,
	"body" text
);

CREATE TABLE "webhooks"."delivery_attempt" (
	"delivery_id" uuid NOT NULL,
	"endpoint_id" uuid NOT NULL,
	"started_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"number" integer NOT NULL,
	"duration_ms" integer,
	"http_status" smallint,
	"tenant_id" text COLLATE "C" NOT NULL,
	"trigger" text NOT NULL,
	"outcome" text,
	"error_code" text,
	"url" text,
	"address" text,
	"secret_fingerprints" text,
	"request_headers" text,
	"response_headers" text,
	"response_excerpt" text,
	CONSTRAINT "delivery_attempt_pkey" PRIMARY KEY("delivery_id","number")
);

CREATE TABLE "webhooks"."event" (
	"id" uuid PRIMARY KEY NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"type" text COLLATE "C" NOT NULL,
	"idempotency_key" text COLLATE "C",
	"ordering_key" text COLLATE "C",
	"endpoint_id" uuid,
	"source_id" uuid,
	"traceparent" text,
	"set_aside_reason" text,
	"erased_at" timestamptz,
	"data" text NOT NULL
);

CREATE TABLE "webhooks"."broker_link" (
	"source_id" uuid PRIMARY KEY NOT NULL,
	"holder" text COLLATE "C" NOT NULL,
	"expires_at" timestamptz NOT NULL,
	"status" text DEFAULT 'connecting' NOT NULL,
	"message" text
);

CREATE TABLE "webhooks"."broker_outbox" (
	"source_id" uuid NOT NULL,
	"position" bigint NOT NULL,
	"event_id" uuid NOT NULL,
	CONSTRAINT "broker_outbox_pkey" PRIMARY KEY("source_id","position")
);

CREATE TABLE "webhooks"."source_activity" (
	"source_id" uuid NOT NULL,
	"hour" timestamptz NOT NULL,
	"outcome" text COLLATE "C" NOT NULL,
	"count" bigint NOT NULL,
	"samples" jsonb NOT NULL,
	CONSTRAINT "source_activity_pkey" PRIMARY KEY("source_id","hour","outcome")
);

CREATE TABLE "webhooks"."metric" (
	"series" text PRIMARY KEY NOT NULL,
	"value" double precision NOT NULL
);

CREATE TABLE "webhooks"."portal_session" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"role" text NOT NULL,
	"token_hash" text COLLATE "C" NOT NULL,
	"session_seconds" integer NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"opened_at" timestamptz,
	"expires_at" timestamptz NOT NULL,
	CONSTRAINT "portal_session_token" UNIQUE("token_hash")
);

CREATE TABLE "webhooks"."pull_message" (
	"delivery_id" uuid NOT NULL,
	"number" integer NOT NULL,
	"endpoint_id" uuid NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"headers" jsonb NOT NULL,
	"body" text NOT NULL,
	"expires_at" timestamptz NOT NULL,
	"taken_at" timestamptz,
	"status" smallint,
	CONSTRAINT "pull_message_pkey" PRIMARY KEY("delivery_id","number")
);

CREATE TABLE "webhooks"."source" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"kind" text NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"tenant_id" text COLLATE "C",
	"active" boolean DEFAULT true NOT NULL,
	"published" boolean DEFAULT false NOT NULL,
	"readers" text[],
	"lock_columns" text[] DEFAULT '{}' NOT NULL,
	"config" jsonb NOT NULL,
	"encrypted_secrets" text,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"updated_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"deleted_at" timestamptz
);

CREATE TABLE "webhooks"."rollup" (
	"scope" text COLLATE "C" NOT NULL,
	"resolution" text NOT NULL,
	"starts_at" timestamptz NOT NULL,
	"tenant_id" text COLLATE "C",
	"counters" jsonb NOT NULL,
	CONSTRAINT "rollup_pkey" PRIMARY KEY("scope","resolution","starts_at")
);

CREATE TABLE "webhooks"."tally" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "webhooks"."tally_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"entries" text NOT NULL
);

CREATE TABLE "webhooks"."api_key" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"tenant_id" text COLLATE "C",
	"name" text NOT NULL,
	"role" text NOT NULL,
	"key_hash" text COLLATE "C" NOT NULL,
	"hint" text NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"expires_at" timestamptz,
	"revoked_at" timestamptz,
	CONSTRAINT "api_key_hash" UNIQUE("key_hash")
);

CREATE TABLE "webhooks"."audit_entry" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"tenant_id" text COLLATE "C",
	"actor" text NOT NULL,
	"action" text NOT NULL,
	"target_id" text COLLATE "C",
	"details" jsonb NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL
);

CREATE TABLE "webhooks"."instance" (
	"singleton" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"key_check" text,
	"sending_paused_at" timestamptz,
	CONSTRAINT "instance_singleton" CHECK ("webhooks"."instance"."singleton")
);

CREATE TABLE "webhooks"."tenant" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"name" text,
	"routing_version" integer DEFAULT 0 NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"deleted_at" timestamptz,
	"erased_at" timestamptz
);

CREATE TABLE "webhooks"."console_user" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"email" text COLLATE "C" NOT NULL,
	"role" text NOT NULL,
	"tenant_id" text COLLATE "C",
	"password_hash" text,
	"session_version" integer DEFAULT 0 NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"last_signed_in_at" timestamptz,
	CONSTRAINT "console_user_email" UNIQUE("email")
);

CREATE TABLE "webhooks"."sign_in_throttle" (
	"email_digest" text COLLATE "C" PRIMARY KEY NOT NULL,
	"attempts" integer NOT NULL,
	"resets_at" timestamptz NOT NULL
);

CREATE TABLE "webhooks"."lane" (
	"endpoint_id" uuid PRIMARY KEY NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"due_at" timestamptz,
	"worker_id" uuid,
	"health" text DEFAULT 'healthy' NOT NULL,
	"streak" jsonb,
	"pace" jsonb,
	"lacks_secret" boolean DEFAULT false NOT NULL
);

CREATE TABLE "webhooks"."outbox" (
	"position" bigint GENERATED ALWAYS AS IDENTITY (sequence name "webhooks"."outbox_position_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"event_id" uuid NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	CONSTRAINT "outbox_pkey" PRIMARY KEY("tenant_id","position")
);

CREATE TABLE "webhooks"."pending_alert" (
	"endpoint_id" uuid NOT NULL,
	"type" text NOT NULL,
	"occurrences" integer NOT NULL,
	"send_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	CONSTRAINT "pending_alert_pkey" PRIMARY KEY("endpoint_id","type")
);

CREATE TABLE "webhooks"."queue" (
	"delivery_id" uuid PRIMARY KEY NOT NULL,
	"endpoint_id" uuid NOT NULL,
	"position" bigint GENERATED ALWAYS AS IDENTITY (sequence name "webhooks"."queue_position_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"due_at" timestamptz,
	"throttled_since" timestamptz,
	"body_bytes" integer NOT NULL,
	"attempt_count" integer DEFAULT 0 NOT NULL,
	"retries_used" integer DEFAULT 0 NOT NULL,
	"needs_fresh_connection" boolean DEFAULT false NOT NULL,
	"is_test" boolean DEFAULT false NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"ordering_key" text COLLATE "C"
);

CREATE TABLE "webhooks"."worker" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"name" text NOT NULL,
	"started_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"expires_at" timestamptz NOT NULL
);

ALTER TABLE "webhooks"."public_subscription" ADD CONSTRAINT "public_subscription_id_subscription_id_fk" FOREIGN KEY ("id") REFERENCES "webhooks"."subscription"("id") ON DELETE cascade ON UPDATE no action;
ALTER TABLE "webhooks"."unshaped_delivery" ADD CONSTRAINT "unshaped_delivery_id_delivery_id_fk" FOREIGN KEY ("id") REFERENCES "webhooks"."delivery"("id") ON DELETE cascade ON UPDATE no action;
ALTER TABLE "webhooks"."endpoint" ADD CONSTRAINT "endpoint_tenant_id_tenant_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "webhooks"."tenant"("id") ON DELETE no action ON UPDATE no action;
ALTER TABLE "webhooks"."endpoint_secret" ADD CONSTRAINT "endpoint_secret_endpoint_id_endpoint_id_fk" FOREIGN KEY ("endpoint_id") REFERENCES "webhooks"."endpoint"("id") ON DELETE cascade ON UPDATE no action;
ALTER TABLE "webhooks"."subscription" ADD CONSTRAINT "subscription_endpoint_id_endpoint_id_fk" FOREIGN KEY ("endpoint_id") REFERENCES "webhooks"."endpoint"("id") ON DELETE cascade ON UPDATE no action;
ALTER TABLE "webhooks"."portal_session" ADD CONSTRAINT "portal_session_tenant_id_tenant_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "webhooks"."tenant"("id") ON DELETE no action ON UPDATE no action;
ALTER TABLE "webhooks"."api_key" ADD CONSTRAINT "api_key_tenant_id_tenant_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "webhooks"."tenant"("id") ON DELETE no action ON UPDATE no action;
ALTER TABLE "webhooks"."console_user" ADD CONSTRAINT "console_user_tenant_id_tenant_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "webhooks"."tenant"("id") ON DELETE no action ON UPDATE no action;
ALTER TABLE "webhooks"."lane" ADD CONSTRAINT "lane_endpoint_id_endpoint_id_fk" FOREIGN KEY ("endpoint_id") REFERENCES "webhooks"."endpoint"("id") ON DELETE cascade ON UPDATE no action;
ALTER TABLE "webhooks"."pending_alert" ADD CONSTRAINT "pending_alert_endpoint_id_endpoint_id_fk" FOREIGN KEY ("endpoint_id") REFERENCES "webhooks"."endpoint"("id") ON DELETE cascade ON UPDATE no action;
CREATE INDEX "bulk_operation_by_tenant" ON "webhooks"."bulk_operation" USING btree ("tenant_id","id");
CREATE INDEX "bulk_operation_running" ON "webhooks"."bulk_operation" USING btree ("updated_at") WHERE status = 'running';
CREATE INDEX "endpoint_by_tenant" ON "webhooks"."endpoint" USING btree ("tenant_id","id");
CREATE UNIQUE INDEX "endpoint_url" ON "webhooks"."endpoint" USING btree ("tenant_id","url") WHERE deleted_at is null;
CREATE INDEX "endpoint_secret_by_endpoint" ON "webhooks"."endpoint_secret" USING btree ("endpoint_id");
CREATE INDEX "subscription_by_tenant" ON "webhooks"."subscription" USING btree ("tenant_id","id");
CREATE INDEX "subscription_by_endpoint" ON "webhooks"."subscription" USING btree ("endpoint_id");
CREATE INDEX "delivery_by_tenant" ON "webhooks"."delivery" USING btree ("tenant_id","id");
CREATE INDEX "delivery_by_endpoint" ON "webhooks"."delivery" USING btree ("endpoint_id","id");
CREATE INDEX "delivery_in_trouble" ON "webhooks"."delivery" USING btree ("trouble","id") WHERE trouble is not null;
CREATE INDEX "delivery_in_trouble_by_tenant" ON "webhooks"."delivery" USING btree ("trouble","tenant_id","id") WHERE trouble is not null;
CREATE INDEX "delivery_attempt_by_tenant" ON "webhooks"."delivery_attempt" USING btree ("tenant_id","started_at");
CREATE INDEX "event_by_tenant" ON "webhooks"."event" USING btree ("tenant_id","id");
CREATE UNIQUE INDEX "event_idempotency_key" ON "webhooks"."event" USING btree ("idempotency_key","tenant_id") WHERE idempotency_key is not null;
CREATE INDEX "event_set_aside" ON "webhooks"."event" USING btree ("id") WHERE set_aside_reason is not null;
CREATE INDEX "event_by_ordering_key" ON "webhooks"."event" USING btree ("ordering_key","tenant_id","id") WHERE ordering_key is not null;
CREATE INDEX "portal_session_by_tenant" ON "webhooks"."portal_session" USING btree ("tenant_id");
CREATE INDEX "pull_message_by_endpoint" ON "webhooks"."pull_message" USING btree ("endpoint_id");
CREATE UNIQUE INDEX "source_name" ON "webhooks"."source" USING btree ("name") WHERE deleted_at is null;
CREATE INDEX "rollup_by_age" ON "webhooks"."rollup" USING btree ("resolution","starts_at");
CREATE INDEX "api_key_by_tenant" ON "webhooks"."api_key" USING btree ("tenant_id","id");
CREATE INDEX "audit_entry_by_tenant" ON "webhooks"."audit_entry" USING btree ("tenant_id","id");
CREATE INDEX "audit_entry_by_actor" ON "webhooks"."audit_entry" USING btree ("actor","id");
CREATE INDEX "audit_entry_by_action" ON "webhooks"."audit_entry" USING btree ("action","id");
CREATE INDEX "audit_entry_by_target" ON "webhooks"."audit_entry" USING btree ("target_id","id");
CREATE INDEX "tenant_by_age" ON "webhooks"."tenant" USING btree ("created_at","id");
CREATE INDEX "lane_due" ON "webhooks"."lane" USING btree ("due_at") WHERE due_at is not null and worker_id is null;
CREATE INDEX "lane_by_worker" ON "webhooks"."lane" USING btree ("worker_id") WHERE worker_id is not null;
CREATE INDEX "queue_due" ON "webhooks"."queue" USING btree ("endpoint_id","due_at","position");
CREATE INDEX "queue_order" ON "webhooks"."queue" USING btree ("endpoint_id","ordering_key","position") WHERE ordering_key is not null;

-- drizzle/0002_storage.sql

insert into webhooks.instance default values;
insert into webhooks.tenant (id, name) values ('default', 'Default'), ('system', 'Hookwell alerts');

-- Free space lets the one update that a row usually gets stay on its page, where it touches no index. An attempt grows
-- about sevenfold when its outcome is recorded.
alter table webhooks.delivery set (fillfactor = 50);
alter table webhooks.delivery_attempt set (fillfactor = 13);
alter table webhooks.lane set (fillfactor = 50);
alter table webhooks.rollup set (fillfactor = 70);

-- Compressing a row that lives for a second is wasted work.
alter table webhooks.tally alter column entries set storage external;

do $$
declare
  name text;
begin
  -- These tables turn over completely, so vacuum them by count of dead rows and not by share. Truncating would take an
  -- exclusive lock, for which the application's publishing would have to wait.
  foreach name in array array['outbox', 'queue', 'lane', 'worker', 'tally'] loop
    execute format('alter table webhooks.%I set (
      autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000,
      autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false, vacuum_index_cleanup = on)', name);
  end loop;
  alter table webhooks.event set (vacuum_truncate = false);

  if (select 'lz4' = any (enumvals) from pg_settings where pg_settings.name = 'default_toast_compression') then
    alter table webhooks.event alter column data set compression lz4;
    alter table webhooks.delivery alter column body set compression lz4;
  end if;
end $$;

-- drizzle/0003_publishing.sql

-- Writes an event. It only inserts: no notification, no job and no lock on a shared row, each of which would cut the
-- commit rate of the caller's transaction. Returns null when the idempotency key is taken.
create function webhooks.append_event(
  tenant text, type text, data text,
  idempotency_key text default null, ordering_key text default null, endpoint uuid default null,
  source uuid default null, traceparent text default null
) returns uuid
language plpgsql as $$
#variable_conflict use_variable
declare
  published_at timestamptz := webhooks.clock();
  id uuid := webhooks.new_id(published_at);
begin
  if idempotency_key is null then
    -- One statement, since starting the executor costs about as much as an insert.
    with stored as (
      insert into webhooks.event (id, created_at, tenant_id, type, data, ordering_key, endpoint_id, source_id, traceparent)
      values (id, published_at, tenant, type, data, ordering_key, endpoint, source, traceparent)
    )
    insert into webhooks.outbox (tenant_id, event_id) values (tenant, id);
    return id;
  end if;

  insert into webhooks.event (
    id, created_at, tenant_id, type, data, idempotency_key, ordering_key, endpoint_id, source_id, traceparent)
  values (id, published_at, tenant, type, data, idempotency_key, ordering_key, endpoint, source, traceparent)
  on conflict do nothing;
  if not found then
    return null;
  end if;
  insert into webhooks.outbox (tenant_id, event_id) values (tenant, id);
  return id;
end $$;

-- A refusal is an outcome and not an exception, so that it leaves the caller's transaction usable: created, duplicate,
-- conflict, tenant_reserved, tenant_deleted or endpoint_not_found.
create type webhooks.receipt as (id text, outcome text);

-- Decides the outcome for every door, given input that the door has checked.
create function webhooks.publish_checked(
  tenant text, type text, data text, idempotency_key text, ordering_key text, endpoint uuid default null,
  source uuid default null, traceparent text default null
) returns webhooks.receipt
language plpgsql as $$
#variable_conflict use_variable
declare
  event_id uuid;
  outcome text;
begin
  if tenant = 'system' then
    return (null::text, 'tenant_reserved'::text);
  end if;
  perform from webhooks.tenant t where t.id = tenant and t.deleted_at is not null;
  if found then
    return (null::text, 'tenant_deleted'::text);
  elsif endpoint is not null then
    perform from webhooks.endpoint e where e.id = endpoint and e.tenant_id = tenant and e.deleted_at is null;
    if not found then
      return (null::text, 'endpoint_not_found'::text);
    end if;
  end if;

  -- Goes round again only if retention removes the key's event between the two statements.
  loop
    event_id := webhooks.append_event(tenant, type, data, idempotency_key, ordering_key, endpoint, source, traceparent);
    if event_id is not null then
      return (webhooks.public_id('evt', event_id), 'created'::text);
    end if;
    select e.id, case
        when e.type = type and (e.data = data or e.erased_at is not null) and e.endpoint_id is not distinct from endpoint
          and e.ordering_key is not distinct from ordering_key
        then 'duplicate' else 'conflict' end
    into event_id, outcome
    from webhooks.event e
    where e.idempotency_key = idempotency_key and e.tenant_id = tenant;
    if found then
      return (webhooks.public_id('evt', event_id), outcome);
    end if;
  end loop;
end $$;

-- The REST door: publishes in the order given, and creates tenants, so that the caller's next request finds them. It gives
-- up quickly on a key that an open transaction holds, since other requests share the statement.
create function webhooks.publish_each(
  tenants text[], types text[], payloads text[], idempotency_keys text[], ordering_keys text[], endpoints uuid[],
  sources uuid[], traceparents text[]
) returns setof webhooks.receipt
language plpgsql set lock_timeout = '100ms' set plan_cache_mode = force_generic_plan as $$
#variable_conflict use_column
declare
  started_at timestamptz := webhooks.clock();
  unknown_tenants text[];
  new_tenants text[];
  may_be_refused boolean;
  stored_ids uuid[];
  receipt webhooks.receipt;
begin
  select array_agg(id) filter (where is_deleted is null),
    bool_or(is_deleted or id = 'system') is true or array_remove(endpoints, null) <> '{}'
  into unknown_tenants, may_be_refused
  from (select distinct unnest(tenants)) as used (id),
    lateral (select (select deleted_at is not null from webhooks.tenant t where t.id = used.id) offset 0) as known (is_deleted);

  -- What `append_event` does, for all the events at once, so the executor starts once. They are a microsecond apart, which
  -- is less than inserting one takes, so that their ids keep their order.
  if not may_be_refused then
    with given as materialized (
      select *, webhooks.new_id(published_at) as id
      from unnest(tenants, types, payloads, idempotency_keys, ordering_keys, sources, traceparents) with ordinality
        as given (tenant, type, data, idempotency_key, ordering_key, source, traceparent, place),
        lateral (select started_at + place * interval '1 microsecond') as timed (published_at)
    ), stored as (
      insert into webhooks.event (id, created_at, tenant_id, type, data, idempotency_key, ordering_key, source_id, traceparent)
      select id, published_at, tenant, type, data, idempotency_key, ordering_key, source, traceparent from given
      on conflict do nothing
      returning id, tenant_id
    ), waiting as (
      insert into webhooks.outbox (tenant_id, event_id) select tenant_id, id from stored
    )
    select array_agg(case when id in (select id from stored) then id end order by place) into stored_ids from given;
  end if;

  for place in 1..cardinality(tenants) loop
    receipt := case when stored_ids[place] is not null
      then (webhooks.public_id('evt', stored_ids[place]), 'created')::webhooks.receipt
      else webhooks.publish_checked(tenants[place], types[place], payloads[place], idempotency_keys[place],
        ordering_keys[place], endpoints[place], sources[place], traceparents[place]) end;
    return next receipt;
    if receipt.outcome = 'created' and tenants[place] = any (unknown_tenants) then
      new_tenants := new_tenants || tenants[place];
    end if;
  end loop;

  -- Only those that were missing, since "on conflict" alone would wait for whoever is updating a tenant's row.
  if new_tenants is not null then
    insert into webhooks.tenant (id) select distinct unnest(new_tenants) order by 1 on conflict do nothing;
  end if;
end $$;

-- Works on the text, because jsonb refuses some valid JSON, such as \u0000.
create function webhooks.brackets_nest_deeper_than(data text, depth integer) returns boolean
language plpgsql immutable as $$
declare
  brackets text := translate(regexp_replace(data, E'"(?:[^"\\\\]|\\\\.)*"|[^][{}"]+', '', 'g'), '{}', '[]');
begin
  for level in 1..depth loop
    brackets := replace(brackets, '[]', '');
  end loop;
  return brackets <> '';
end $$;

-- Most data has too few brackets to be worth the call, and this much is inlined.
create function webhooks.nests_deeper_than(data text, depth integer) returns boolean
language sql immutable return octet_length(data) - octet_length(replace(replace(data, '{', ''), '[', '')) > depth
  and webhooks.brackets_nest_deeper_than(data, depth);

-- What is wrong with an event, or null. A single expression, so the planner inlines it into its callers.
create function webhooks.event_fault(tenant text, type text, data text, idempotency_key text, ordering_key text)
returns text language sql immutable
return case
  when type is null or length(type) > 200 or type !~ '^[A-Za-z0-9_:/-]+([.][A-Za-z0-9_:/-]+)*$'
    then 'type must be up to 200 letters, digits and _ - : / in parts joined by full stops, such as order.created'
  when tenant is null or length(tenant) > 128 or tenant !~ '^[A-Za-z0-9][A-Za-z0-9_.:@+|-]*$'
    then 'tenant must be up to 128 letters, digits and _ - . : @ + |, starting with a letter or digit'
  when data is null then 'data is SQL null; for a JSON null, pass ''null'''
  when octet_length(data) > 1048576 then 'data is larger than the limit of 1 MiB'
  when webhooks.nests_deeper_than(data, 64) then 'data is nested deeper than the limit of 64'
  when length(idempotency_key) not between 1 and 256 then 'idempotency_key must be 1 to 256 characters'
  when length(ordering_key) not between 1 and 256 then 'ordering_key must be 1 to 256 characters'
end;

-- The library's door. The library has checked the event, but a role that may publish can also call this by hand.
create function webhooks.publish(
  tenant text, type text, data text, idempotency_key text, ordering_key text, endpoint uuid,
  traceparent text default null
) returns webhooks.receipt
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  body text := data::json::text;
  fault text := webhooks.event_fault(tenant, type, body, idempotency_key, ordering_key);
begin
  if fault is not null then
    raise invalid_parameter_value using message = 'webhooks.publish: ' || fault;
  end if;
  return webhooks.publish_checked(tenant, type, body, idempotency_key, ordering_key, endpoint, null,
    case when length(traceparent) = 55 and traceparent ~ '^00-[0-9a-f-]+$' then traceparent end);
end $$;

create function webhooks.emit(
  type text, data json, tenant text default 'default', idempotency_key text default null, ordering_key text default null
) returns text
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  -- As bytes, since trimming text first finds the bounds of every character.
  body text := convert_from(btrim(convert_to(data::text, 'UTF8'), E' \t\r\n'), 'UTF8');
  fault text;
  result webhooks.receipt;
begin
  type := btrim(type, E' \t\r\n');
  tenant := btrim(tenant, E' \t\r\n');
  fault := webhooks.event_fault(tenant, type, body, idempotency_key, ordering_key);
  if fault is not null then
    raise invalid_parameter_value using message = 'webhooks.emit: ' || fault;
  end if;

  result := webhooks.publish_checked(tenant, type, body, idempotency_key, ordering_key);
  if result.outcome = 'conflict' then
    raise unique_violation using
      message = format('webhooks.emit: this idempotency key belongs to %s, whose content differs', result.id);
  elsif result.id is null then
    raise invalid_parameter_value using message = format('webhooks.emit: tenant %s %s', tenant,
      case result.outcome when 'tenant_deleted' then 'was deleted' else 'is reserved for alerts' end);
  end if;
  return result.id;
end $$;

create function webhooks.emit(
  type text, data jsonb, tenant text default 'default', idempotency_key text default null, ordering_key text default null
) returns text
language sql return webhooks.emit(type, data::json, tenant, idempotency_key, ordering_key);

-- Without this overload, a literal would be ambiguous between the other two.
create function webhooks.emit(
  type text, data text, tenant text default 'default', idempotency_key text default null, ordering_key text default null
) returns text
language sql return webhooks.emit(type, data::json, tenant, idempotency_key, ordering_key);

insert into webhooks.catalogue default values;

-- What publishing and routing must know of types and sources, as JSON. Null if the caller's copy is still current.
create function webhooks.read_catalogue(known_stamp text) returns text
language plpgsql stable security definer set search_path = pg_catalog, pg_temp as $$
begin
  return (
    select json_build_object(
      'stamp', stamp, 'hookedTypes', hooked_types, 'isStrict', is_strict,
      'types', array(
        select json_build_object('name', name, 'version', version, 'schema', schema, 'published', published)
        from webhooks.event_type),
      'sources', array(
        select json_build_object(
          'id', id, 'kind', kind, 'name', name, 'published', published, 'readers', readers,
          'lockColumns', lock_columns, 'isDeleted', deleted_at is not null)
        from webhooks.source))
    from webhooks.catalogue where stamp::text is distinct from known_stamp);
end $$;

-- A trigger, since sources are also saved from the application's own migrations.
create function webhooks.restamp_catalogue() returns trigger
language plpgsql as $$
begin
  update webhooks.catalogue set stamp = default;
  return null;
end $$;

create trigger restamp_catalogue
after insert or delete or update of name, published, readers, lock_columns, deleted_at on webhooks.source
for each statement execute function webhooks.restamp_catalogue();

-- Lets an application's role publish, and nothing else.
create function webhooks.allow_publishing(role regrole) returns void
language plpgsql as $$
begin
  execute format('grant usage on schema webhooks to %s', role);
  execute format('grant execute on function
    webhooks.publish, webhooks.emit(text, json, text, text, text), webhooks.emit(text, jsonb, text, text, text),
    webhooks.emit(text, text, text, text, text), webhooks.read_catalogue to %s', role);
end $$;

revoke all on all functions in schema webhooks from public;

-- drizzle/0004_capturing_rows.sql

-- What runs inside the application's writes to a watched table. It all works from a "plan": the source's config, with its
-- id, name, tenant and lock columns. `binding.columns` there maps each name that the source uses to the table's column.

create type webhooks.row_change as (
  new_tenant text, new_ordering_key text, new_primary_key text, new_record text, new_reduced_record text,
  old_tenant text, old_ordering_key text, old_primary_key text, old_record text, old_reduced_record text,
  changed_fields text[], conditions_met text[]
);

create function webhooks.texts(list jsonb) returns text[]
language sql immutable return array(select jsonb_array_elements_text(list));

create function webhooks.capture_name(source uuid) returns text
language sql immutable return webhooks.public_id('capture', source);

-- The table that the plan's column numbers belong to. Null once it is dropped, and in a restored dump, which renumbers
-- columns. A restore can give the table the same OID by chance, but not the function too.
create function webhooks.bound_table(plan jsonb) returns regclass
language sql stable return case
  when to_regproc('webhooks.' || webhooks.capture_name((plan->>'id')::uuid))::oid = (plan#>>'{binding,function}')::oid
    and pg_table_is_visible((plan#>>'{binding,table}')::oid) is not null
  then (plan#>>'{binding,table}')::oid end;

-- What each of the plan's columns is called today, or null if it is gone. Going by number keeps out a column that was
-- later given a chosen name. The look-up by number is not bound to the writer's snapshot, as a query would be.
create function webhooks.current_columns(plan jsonb, relation regclass) returns jsonb
language sql stable return (
  select jsonb_object_agg(saved.key, case when not starts_with(today.name, '........pg.dropped.') then today.name end)
  from webhooks.bound_table(plan) as bound, jsonb_each(plan#>'{binding,columns}') as saved, lateral (
    select case when bound is not null
      then (pg_identify_object_as_address('pg_class'::regclass, bound, (saved.value->>'number')::int)).object_names[3]
      else (select attname::text from pg_attribute where attrelid = relation and attname = saved.value->>'name') end
  ) as today (name)
);

-- Declared immutable, which it is not, so that it runs when the trigger's expression is planned and not for every row.
-- The `regclass` constant in the call has that expression planned again after any change to the table.
create function webhooks.assert_columns(relation regclass, plan jsonb, expected jsonb) returns boolean
language plpgsql immutable as $$
begin
  if webhooks.bound_table(plan) <> relation or webhooks.current_columns(plan, relation) <> expected then
    raise 'The table changed after its trigger was written.';
  end if;
  return true;
end $$;

-- The functions named *_sql write expressions. `names` is from `current_columns`, and `row_sql` refers to a row.
create function webhooks.column_sql(names jsonb, row_sql text, name text) returns text
language sql immutable return coalesce(row_sql || '.' || quote_ident(names->>name), 'null::text');

-- Fills in a template, because jsonb refuses \u0000 and json_build_object takes only 50 columns. It is also the fewest
-- calls, each of which is prepared anew in every transaction.
create function webhooks.object_sql(names jsonb, row_sql text, members text[]) returns text
language sql stable return (
  select case when count(*) = 0 then 'null' else format('format(%L, variadic array[%s])',
    '{' || string_agg(replace(to_json(name)::text, '%', '%%') || ':%s', ',' order by place) || '}',
    string_agg(format($$coalesce(to_json(%s), 'null')$$, webhooks.column_sql(names, row_sql, name)), ', ' order by place)) end
  from unnest(members) with ordinality as member (name, place)
  where names->>name is not null
);

-- Compares stored bytes, since some types, such as json, have no equality.
create function webhooks.differs_sql(names jsonb, new_sql text, old_sql text, members text[]) returns text
language sql stable return (
  select format('not record_image_eq(row(%s), row(%s))',
    string_agg(webhooks.column_sql(names, new_sql, name), ', '), string_agg(webhooks.column_sql(names, old_sql, name), ', '))
  from unnest(members) as name
);

-- The five fields of a `row_change` that describe one version of the row.
create function webhooks.row_version_sql(plan jsonb, names jsonb, row_sql text) returns text
language plpgsql stable as $$
declare
  key text[] := webhooks.texts(plan->'primaryKey');
  locks text[] := webhooks.texts(plan->'lockColumns');
begin
  return format('%s::text, %s::text, %s, %s, %s',
    coalesce(quote_literal(plan->>'tenant'), webhooks.column_sql(names, row_sql, plan->>'tenantColumn')),
    case cardinality(key) when 1 then webhooks.column_sql(names, row_sql, key[1]) else 'null' end,
    webhooks.object_sql(names, row_sql, key),
    webhooks.object_sql(names, row_sql, webhooks.texts(plan->'columns')),
    -- Routing reads locks from the record, so one that is reduced keeps them.
    webhooks.object_sql(names, row_sql, array(select distinct unnest(key || locks) where locks <> '{}' order by 1)));
end $$;

-- A `row_change`, or null for an update that changes nothing of interest.
create function webhooks.row_change_sql(plan jsonb, names jsonb, operation text, new_sql text, old_sql text) returns text
language plpgsql stable as $$
declare
  new_row text := webhooks.row_version_sql(plan, names, new_sql);
  old_row text := webhooks.row_version_sql(plan, names, old_sql);
  no_row constant text := 'null, null, null, null, null';
  sent text[] := webhooks.texts(plan->'columns');
  watched text[];
  changed text;
  met text;
begin
  if operation = 'INSERT' then
    return format('row(%s, %s, null, null)::webhooks.row_change', new_row, no_row);
  elsif operation = 'DELETE' then
    return format('row(%s, %s, null, null)::webhooks.row_change', no_row, old_row);
  end if;

  sent := array(select name from unnest(webhooks.texts(plan->'primaryKey')) as name where name <> all (sent)) || sent;
  watched := array(select name from unnest(sent) as name where not plan->'ignoreColumns' ? name) || (plan->>'tenantColumn');
  select string_agg(format('case when %s then %L end', webhooks.differs_sql(names, new_sql, old_sql, array[name]), name), ', ')
  into changed from unnest(sent) as name;

  select string_agg(format('case when %s and %s then %L end',
    webhooks.differs_sql(names, new_sql, old_sql, array[condition->>'column']),
    case when condition ? 'values'
      then format('array_position(%L::%s[], %s::%2$s) is not null', webhooks.texts(condition->'values'),
        condition->>'comparedAs', webhooks.column_sql(names, new_sql, condition->>'column'))
      else 'true' end,
    condition->>'event'), ', ')
  into met from jsonb_array_elements(plan#>'{binding,conditions}') as condition;

  return format('case when %s then row(%s, %s, array[%s]::text[], array[%s]::text[])::webhooks.row_change end',
    webhooks.differs_sql(names, new_sql, old_sql, watched), new_row, old_row, changed, met);
end $$;

-- The slow way, for a table that changed after its trigger was written, or a row that cannot be serialised.
create function webhooks.read_row_change(plan jsonb, relation regclass, operation text, new_row anyelement, old_row anyelement)
returns webhooks.row_change
language plpgsql as $$
declare
  names jsonb := webhooks.current_columns(plan, relation);
  attempt jsonb;
  result record;
begin
  foreach attempt in array array[plan, jsonb_set(plan, '{binding,conditions}', '[]'), (plan - 'columns') #- '{binding,conditions}'] loop
    begin
      execute format('select %s as change', webhooks.row_change_sql(attempt, names, operation, '($1)', '($2)'))
      into result using new_row, old_row;
      return result.change;
    exception when others then
      -- Not the error's message, which could quote the row.
      raise warning 'webhooks: source % could not read all of a row (SQLSTATE %)', plan->>'name', sqlstate;
    end;
  end loop;
  return null;
end $$;

-- A single expression, so the planner inlines it.
create function webhooks.row_event_data(
  table_json text, primary_key text, changed_fields text, record text, old_record text, ending text
) returns text
language sql stable return format('{"table":%s,"primaryKey":%s,"changedFields":%s,"record":%s,"oldRecord":%s%s}',
  variadic array[table_json, coalesce(primary_key, 'null'), changed_fields, coalesce(record, 'null'), coalesce(old_record, 'null'), ending]);

create function webhooks.row_ordering_key(key text) returns text
language sql stable return case when length(key) > 256 then encode(sha256(convert_to(key, 'UTF8')), 'hex') else key end;

-- The statements that make one event, of the new version in `change`, the old one or both. Every statement and every call
-- of a function costs the application's transactions some percent of their rate. So they are few, they repeat the inserts
-- of `append_event`, and they leave it to routing to drop a deleted tenant's events.
create function webhooks.append_sql(plan jsonb, type_sql text, shows_new boolean, shows_old boolean) returns text
language sql stable return format($sql$
    if %1$s_tenant <> 'system' and length(%1$s_tenant) <= 128 and %1$s_tenant ~ '^[A-Za-z0-9][A-Za-z0-9_.:@+|-]*$' then
      -- Null if the row could not be read. Measured before joining, which fails past 1 GB.
      data := case when coalesce(octet_length(%2$s)::bigint + octet_length(%3$s), octet_length(%1$s_record)) <= %6$s
        then webhooks.row_event_data(%7$L, %1$s_primary_key, %8$s, %2$s, %3$s, '') end;
      published_at := webhooks.clock();
      id := webhooks.new_id(published_at);
      with stored as (
        insert into webhooks.event (id, created_at, tenant_id, type, source_id, ordering_key, data)
        values (id, published_at, %1$s_tenant, %9$L || %10$s, %11$L,
          webhooks.row_ordering_key(coalesce(nullif(%1$s_ordering_key, ''), %1$s_primary_key)),
          case when octet_length(data) <= %6$s and not webhooks.nests_deeper_than(data, 64) then data
          else webhooks.row_event_data(%7$L, %1$s_primary_key, %8$s,
            case when octet_length(%4$s) < %6$s / 4 then %4$s end, case when octet_length(%5$s) < %6$s / 4 then %5$s end,
            ',"reduced":true') end)
      )
      insert into webhooks.outbox (tenant_id, event_id) values (%1$s_tenant, id);
    end if;$sql$,
  case when shows_new then 'change.new' else 'change.old' end,
  case when shows_new then 'change.new_record' else 'null::text' end,
  case when shows_old then 'change.old_record' else 'null::text' end,
  case when shows_new then 'change.new_reduced_record' else 'null::text' end,
  case when shows_old then 'change.old_reduced_record' else 'null::text' end,
  1048576, plan->'table',
  case when shows_new and shows_old then 'to_json(array_remove(change.changed_fields, null))::text' else $t$'[]'$t$ end,
  (plan->>'name') || '.', type_sql, plan->>'id');

-- The block that sets `change`. It writes nothing, so it takes no subtransaction id.
create function webhooks.read_sql(plan jsonb, relation regclass, operation text) returns text
language sql stable return (
  select format($sql$
    begin
      change := case when webhooks.assert_columns(%1$L, %2$L, %3$L) then %4$s end;
    exception when others then
      change := webhooks.read_row_change(%2$L, tg_relid, tg_op, new, old);
    end;$sql$, relation, plan, names, webhooks.row_change_sql(plan, names, operation, 'new', 'old'))
  from webhooks.current_columns(plan, relation) as names
);

-- Only the tenant's own version of a row goes into an event, so a row that moves is deleted for one and inserted for the other.
create function webhooks.trigger_body(plan jsonb, relation regclass) returns text
language sql stable return format($body$
declare
  change webhooks.row_change;
  name text;
  data text;
  published_at timestamptz;
  id uuid;
begin
  if tg_op = 'INSERT' then %1$s %4$s
  elsif tg_op = 'DELETE' then %2$s %5$s
  else %3$s
    if change.new_tenant = change.old_tenant then
      foreach name in array array_remove(%7$L::text || change.conditions_met, null) loop %6$s
      end loop;
    else %5$s %4$s
    end if;
  end if;
  return null;
end $body$,
  webhooks.read_sql(plan, relation, 'INSERT'), webhooks.read_sql(plan, relation, 'DELETE'), webhooks.read_sql(plan, relation, 'UPDATE'),
  case when plan->'operations' ? 'insert' then webhooks.append_sql(plan, quote_literal('inserted'), true, false) end,
  case when plan->'operations' ? 'delete' then webhooks.append_sql(plan, quote_literal('deleted'), false, true) end,
  webhooks.append_sql(plan, 'name', true, true), case when plan->'operations' ? 'update' then 'updated' end);

-- drizzle/0005_watching_tables.sql

-- Saving and removing a watched table. The REST API and `watch_table` both end in `install_capture`, which has the rules.

create function webhooks.refuse(field text, message text, variadic arguments text[] default '{}') returns void
language plpgsql as $$
begin
  raise invalid_parameter_value using
    message = format(message, variadic arguments), column = field, hint = format('Check the source''s %s.', field);
end $$;

create function webhooks.table_label(relation regclass) returns text
language sql stable return (
  select concat_ws('.', nullif(nspname, 'public'), relname)
  from pg_class join pg_namespace on pg_namespace.oid = relnamespace where pg_class.oid = relation
);

create function webhooks.is_watchable(relation regclass) returns boolean
language sql stable return (
  select relkind in ('r', 'p') and nspname not in ('webhooks', 'webhooks_jobs', 'information_schema') and nspname !~ '^pg_'
  from pg_class join pg_namespace on pg_namespace.oid = relnamespace where pg_class.oid = relation
);

-- Takes a name as it is shown (Order Items), or as SQL has it ("Order Items").
create function webhooks.find_table(name text) returns regclass
language plpgsql stable as $$
declare
  relation regclass;
begin
  select pg_class.oid into relation from pg_class join pg_namespace on pg_namespace.oid = relnamespace
  where (relname::text = find_table.name and nspname = 'public') or nspname || '.' || relname = find_table.name;
  begin
    relation := coalesce(relation, to_regclass(quote_ident(name)), to_regclass(name));
  exception when invalid_name or syntax_error or feature_not_supported or insufficient_privilege then
    relation := null;
  end;
  if relation is null then
    perform webhooks.refuse('table', 'There is no table %s.', name);
  end if;
  return relation;
end $$;

create function webhooks.default_source_name(relation regclass) returns text
language sql stable return (
  select btrim(lower(regexp_replace(relname, '[^A-Za-z0-9_-]+', '_', 'g')), '_') from pg_class where oid = relation
);

-- `relation` is the table's name as SQL has it, by which a table that was made again is found.
create function webhooks.default_table_config(relation regclass) returns jsonb
language sql stable set search_path = pg_catalog return jsonb_build_object('relation', relation::text) || '{
  "tenantColumn": null, "ignoreColumns": [], "operations": ["insert", "update", "delete"], "conditions": [],
  "binding": {"columns": {}}
}';

create function webhooks.capture_plan(source webhooks.source) returns jsonb
language sql stable return source.config || jsonb_build_object(
  'id', source.id, 'name', source.name, 'tenant', source.tenant_id, 'lockColumns', source.lock_columns);

create function webhooks.watched_table(plan jsonb) returns regclass
language sql stable return coalesce(webhooks.bound_table(plan), (
  -- Not to_regclass, which fails on a schema that this role may not use.
  select pg_class.oid from pg_class join pg_namespace on pg_namespace.oid = relnamespace
  where array[nspname, relname]::text[] = parse_ident(plan->>'relation')));

create function webhooks.check_capture(plan jsonb, relation regclass) returns void
language plpgsql as $$
declare
  columns text[] := webhooks.texts(plan->'columns');
  events text[] := array(select condition->>'event' from jsonb_array_elements(plan->'conditions') as condition);
  fault record;
begin
  select field, message into fault from (values
    (webhooks.is_watchable(relation) is not true, 'table', 'Only a permanent table of the application can be watched.'),
    (plan->>'name' !~ '^[A-Za-z0-9_-]{1,100}$', 'name', 'Give a name of up to 100 letters, digits, _ and -.'),
    (plan->>'name' in ('config', 'inbound', 'process', 'webhooks'), 'name', 'Other events start with this name. Give another.'),
    (plan->>'tenant' is not null and plan->>'tenantColumn' is not null, 'tenant', 'Give either a tenant or a tenant column.'),
    (plan->>'tenant' = 'system' or plan->>'tenant' !~ '^[A-Za-z0-9][A-Za-z0-9_.:@+|-]{0,127}$',
      'tenant', 'Must be a tenant''s id, and not system.'),
    (columns = '{}' or array_position(columns, null) is not null, 'columns', 'Name the columns to send.'),
    (cardinality(columns) > (select count(distinct name) from unnest(columns) as name), 'columns', 'Name each column once.'),
    (not plan->'columns' @> (plan->'lockColumns'), 'lockColumns', 'Must be among the columns.'),
    (not plan->'operations' <@ '["insert", "update", "delete"]', 'operations', 'Must be of insert, update and delete.'),
    (plan->'operations' = '[]' and events = '{}', 'operations', 'Give an operation or a condition.'),
    (exists (select from unnest(events) as event where event is null or event !~ '^[A-Za-z0-9_-]{1,99}$'),
      'conditions', 'Each needs an event of up to 99 letters, digits, _ and -.'),
    (events && '{inserted,updated,deleted}' or cardinality(events) > (select count(distinct event) from unnest(events) as event),
      'conditions', 'Each needs an event of its own, other than inserted, updated and deleted.'),
    (exists (select from jsonb_array_elements(plan->'conditions') as condition where condition - '{event,column,to}'::text[] <> '{}'),
      'conditions', 'Each has only event, column and to.'),
    (plan @? '$.conditions.to[*] ? (@.type() == "object" || @ != @.floor() || @.abs() > 9007199254740991)',
      'conditions', 'Give a decimal, a large number or JSON as a string.'),
    (exists (select from jsonb_array_elements(plan->'conditions') as condition
        where (plan->'columns' ? (condition->>'column') and not plan->'ignoreColumns' ? (condition->>'column')) is not true),
      'conditions', 'Each needs a column that is among the columns, and not ignored.')
  ) as rule (is_broken, field, message) where is_broken limit 1;
  if found then
    perform webhooks.refuse(fault.field, fault.message);
  end if;
end $$;

-- Completes the plan's `binding.columns` and `primaryKey`. A name that is bound keeps its column, or stays without one.
create function webhooks.bind_columns(plan jsonb, relation regclass) returns jsonb
language plpgsql as $$
declare
  names jsonb := coalesce(webhooks.current_columns(plan, relation), '{}');
  key jsonb := '[]';
  bound jsonb := '{}';
  used record;
  number smallint;
begin
  for used in
    select attname::text, coalesce((select saved.key from jsonb_each_text(names) as saved where value = attname limit 1), attname) as name
    from pg_constraint, unnest(conkey) with ordinality as part (number, place), pg_attribute
    where conrelid = relation and contype = 'p' and attrelid = relation and attnum = part.number order by place
  loop
    key := key || to_jsonb(used.name);
    names := names || jsonb_build_object(used.name, used.attname);
  end loop;

  for used in
    select field, name
    from (values ('columns', plan->'columns'), ('table', key), ('ignoreColumns', plan->'ignoreColumns'),
      ('tenantColumn', jsonb_build_array(plan->'tenantColumn'))) as list (field, items), jsonb_array_elements_text(items) as name
    where name is not null
  loop
    select attnum into number from pg_attribute
    where attrelid = relation and attnum > 0 and not attisdropped
      and attname::text = case when names ? used.name then names->>used.name else used.name end;
    if not found and not names ? used.name then
      perform webhooks.refuse(used.field, 'The table has no column %s.', used.name);
    elsif not has_column_privilege(relation, number, 'select') then
      perform webhooks.refuse('table', 'Hookwell may not read it. Run: grant select on %s to %I', relation::text, current_user);
    end if;
    bound := bound || jsonb_build_object(used.name,
      case when number is not null then jsonb_build_object('number', number, 'name', coalesce(names->>used.name, used.name)) end);
  end loop;
  return jsonb_set(plan, '{binding,columns}', bound) || jsonb_build_object('primaryKey', key);
end $$;

-- Writes each wanted value as its column's type does, which also refuses one that the column could never hold.
create function webhooks.bind_conditions(plan jsonb, relation regclass) returns jsonb
language plpgsql set timezone = 'UTC' set datestyle = 'ISO, MDY' set intervalstyle = 'iso_8601' set bytea_output = 'hex'
set extra_float_digits = 1 as $$
declare
  bound jsonb := '[]';
  condition jsonb;
  column_type regtype;
  wanted text[];
begin
  for condition in select jsonb_array_elements(plan->'conditions') loop
    select atttypid into column_type from pg_attribute
    where attrelid = relation and attnum = (plan#>>array['binding', 'columns', condition->>'column', 'number'])::int;
    if found and condition ? 'to' then
      begin
        execute format('select array(select value::%s::text from jsonb_array_elements_text($1))', format_type(column_type, -1))
        into wanted using '[]' || (condition->'to');
      exception when data_exception or integrity_constraint_violation then
        perform webhooks.refuse('conditions', '%s: %s.', condition->>'event', sqlerrm);
      end;
      condition := condition || jsonb_build_object(
        'values', wanted, 'comparedAs', case column_type when 'numeric'::regtype then 'numeric' else 'text' end);
    end if;
    bound := bound || condition;
  end loop;
  return jsonb_set(plan, '{binding,conditions}', bound);
end $$;

-- Dropping the function takes its triggers along, and needs no right on the table.
create function webhooks.remove_capture(source uuid) returns void
language plpgsql set client_min_messages = warning as $$
begin
  execute format('drop function if exists webhooks.%I cascade', webhooks.capture_name(source));
end $$;

-- The settings decide how values are written, and would otherwise be the writer's.
create function webhooks.write_capture_function(source uuid, body text) returns oid
language plpgsql as $$
declare
  name text := 'webhooks.' || webhooks.capture_name(source);
begin
  execute format($sql$
    create or replace function %s() returns trigger language plpgsql security definer
    set search_path = pg_catalog, pg_temp set timezone = 'UTC' set datestyle = 'ISO, MDY' set intervalstyle = 'iso_8601'
    set bytea_output = 'hex' set extra_float_digits = 1 as %L$sql$, name, body);
  execute format('revoke all on function %s from public', name);
  return name::regproc;
end $$;

create function webhooks.is_capturing(source uuid, relation regclass) returns boolean
language sql stable return (
  select coalesce(bool_or(tgrelid = relation) and bool_and(tgenabled in ('O', 'A')), false)
  from pg_trigger where tgfoid = to_regproc('webhooks.' || webhooks.capture_name(source))
);

-- Checks a source's row and makes the table's trigger agree with it. Locks the table only if the trigger itself must change.
create function webhooks.install_capture(source_id uuid) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
declare
  saved webhooks.source := (select source from webhooks.source where id = source_id);
  plan jsonb := webhooks.capture_plan(saved);
  relation regclass := webhooks.watched_table(plan);
  is_bound boolean := webhooks.bound_table(plan) is not null;
  name text := webhooks.capture_name(source_id);
  idle_body constant text := 'begin return null; end';
  fires_on text;
begin
  if relation is null and plan->'binding' ? 'table' then
    -- A source whose table is gone can still be switched off or hidden. Its other changes are checked when it is repaired.
    return;
  end if;
  if plan->>'tenantColumn' is null and plan->>'tenant' is null then
    plan := plan || '{"tenant": "default"}';
  end if;
  perform webhooks.check_capture(plan, relation);
  plan := webhooks.bind_conditions(webhooks.bind_columns(plan, relation), relation);
  if not is_bound then
    perform webhooks.remove_capture(source_id);
  end if;

  -- An update is always of interest to a tenant column: it can move the row.
  select string_agg(operation, ' or ') into fires_on from unnest('{insert,update,delete}'::text[]) as operation
  where plan->'operations' ? operation or (operation = 'update' and (plan->'conditions' <> '[]' or plan->>'tenant' is null));
  plan := plan || jsonb_build_object('table', webhooks.table_label(relation), 'relation', relation::text,
    'binding', (plan->'binding') || jsonb_build_object(
      'table', relation::oid, 'function', webhooks.write_capture_function(source_id, idle_body), 'firesOn', fires_on));
  if saved.active then
    perform webhooks.write_capture_function(source_id, webhooks.trigger_body(plan, relation));
  end if;

  if not webhooks.is_capturing(source_id, relation) or fires_on <> saved.config#>>'{binding,firesOn}' then
    begin
      execute format('create or replace trigger %I after %s on %s for each row execute function webhooks.%I()',
        'webhooks_' || name, fires_on, relation, name);
    exception when insufficient_privilege then
      perform webhooks.refuse('table', 'Hookwell may not add a trigger (%s). Run: grant trigger on %s to %I',
        sqlerrm, relation::text, current_user);
    end;
  end if;
  -- Adding a partition copies the trigger, which needs this right.
  if (select relkind = 'p' from pg_class where oid = relation) then
    execute format('grant execute on function webhooks.%I to %s', name, (select relowner::regrole from pg_class where oid = relation));
  end if;

  update webhooks.source set tenant_id = plan->>'tenant', config = plan - '{id,name,tenant,lockColumns}'::text[]
  where id = source_id;
end $$;

create function webhooks.capture_state(source_id uuid, out status text, out message text)
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
declare
  plan jsonb := (select webhooks.capture_plan(source) from webhooks.source where id = source_id);
  relation regclass := webhooks.watched_table(plan);
  names jsonb := webhooks.current_columns(plan, relation);
begin
  message := case
    when relation is null then format('Table %s is gone. Make it again, then repair this source.', plan->>'table')
    when not webhooks.is_capturing(source_id, relation)
      then format('The trigger on %s is missing or disabled, so changes make no events. Repair this source.', plan->>'table')
    else (
      select format('Column %s is gone, so rows reach nobody. Choose another, or choose it again once it is back.', name)
      from unnest(webhooks.texts(plan->'lockColumns') || (plan->>'tenantColumn')) as name where names->name = 'null' limit 1)
  end;
  status := case when message is null then 'ok' else 'broken' end;
  message := coalesce(message, nullif(concat_ws(' ', (
    select string_agg(case when value is null then format('Column %s is gone.', key)
      else format('Column %s is now called %s, and keeps its old name in events.', key, value) end, ' ')
    from jsonb_each_text(names) where key is distinct from value
  ), case when relation::text <> plan->>'relation' or webhooks.bound_table(plan) is null or exists (
      select from jsonb_each(plan#>'{binding,columns}') where value->>'name' is distinct from names->>key)
    then 'The table was altered or restored. Capture goes on; repair this source to bind it to the table as it is now.' end), ''));
end $$;

-- Inside a security definer function, `current_user` is Hookwell's role.
create function webhooks.calling_role() returns name
language sql stable return coalesce(nullif(current_setting('role'), 'none'), session_user);

-- Returns the source's id.
create function webhooks.audit_source(source webhooks.source, action text) returns text
language sql begin atomic
  insert into webhooks.audit_entry (actor, action, target_id, details)
  values ('sql:' || webhooks.calling_role(), action, webhooks.public_id('src', source.id),
    jsonb_build_object('kind', source.kind, 'name', source.name, 'published', source.published, 'readers', source.readers));
  select webhooks.public_id('src', source.id);
end;

-- For the application's own migration. Calling it again replaces what is captured. Whose the events are and who may see
-- them changes only where an argument says so.
create function webhooks.watch_table(
  "table" regclass, columns text[], name text default null, tenant text default null, tenant_column text default null,
  ignore_columns text[] default '{}', operations text[] default '{insert,update,delete}', conditions jsonb default '[]',
  published boolean default null, readers text[] default null, lock_columns text[] default null
) returns text
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
declare
  saved webhooks.source;
  is_new boolean;
begin
  if (has_table_privilege(webhooks.calling_role(), "table", 'select')
    and has_table_privilege(webhooks.calling_role(), "table", 'trigger')) is not true then
    raise insufficient_privilege using message = format('Watching %s needs the select and trigger rights on it.', "table");
  elsif jsonb_typeof(conditions) <> 'array' then
    perform webhooks.refuse('conditions', 'The conditions must be a JSON array.');
  end if;
  name := coalesce(name, webhooks.default_source_name("table"));
  select * into saved from webhooks.source s where s.name = name and s.deleted_at is null for no key update;
  is_new := not found;
  if is_new then
    insert into webhooks.source (kind, name, config) values ('table', name, '{}') returning * into saved;
  elsif saved.kind <> 'table' or webhooks.watched_table(webhooks.capture_plan(saved)) <> "table" then
    raise unique_violation using message = format('A source named %s already exists.', name);
  end if;

  if tenant is null and tenant_column is null then
    tenant := saved.tenant_id;
    tenant_column := saved.config->>'tenantColumn';
  end if;
  update webhooks.source s set
    tenant_id = tenant, published = coalesce(published, s.published), readers = coalesce(readers, s.readers),
    lock_columns = coalesce(lock_columns, s.lock_columns), updated_at = webhooks.now(),
    config = webhooks.default_table_config("table") || (
      select jsonb_object_agg(key, value) from jsonb_each(jsonb_build_object(
        'columns', columns, 'tenantColumn', tenant_column, 'ignoreColumns', ignore_columns, 'operations', operations,
        'conditions', conditions, 'binding', coalesce(s.config->'binding', '{}') || '{"columns": {}}'))
      where value <> 'null')
  where s.id = saved.id returning * into saved;
  perform webhooks.install_capture(saved.id);
  return webhooks.audit_source(saved, case when is_new then 'source.create' else 'source.update' end);
end $$;

-- Returns the source's id, or null if no table is watched under this name.
create function webhooks.unwatch_table(name text) returns text
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  removed webhooks.source;
begin
  update webhooks.source s set deleted_at = webhooks.now()
  where s.name = unwatch_table.name and kind = 'table' and deleted_at is null returning * into removed;
  if not found then
    return null;
  end if;
  perform webhooks.remove_capture(removed.id);
  return webhooks.audit_source(removed, 'source.delete');
end $$;

-- For a role that runs the application's migrations and is not Hookwell's own.
create function webhooks.allow_watching(role regrole) returns void
language plpgsql as $$
begin
  execute format('grant usage on schema webhooks to %s', role);
  execute format('grant execute on function webhooks.watch_table, webhooks.unwatch_table to %s', role);
end $$;

revoke all on all functions in schema webhooks from public;

-- drizzle/0006_broker_outbox.sql

-- Routing takes each event from the outbox exactly once, in order. Copying at that moment needs no cursor over ids, which
-- commit out of order, and costs publishers nothing: the trigger runs once for a whole batch, in the worker.
create function webhooks.queue_for_brokers() returns trigger
language plpgsql as $$
begin
  insert into webhooks.broker_outbox (source_id, position, event_id)
  select source.id, routed.position, routed.event_id
  from routed, webhooks.source
  where routed.tenant_id = 'system' and source.deleted_at is null and source.config -> 'publishSystemEvents' = 'true'
  on conflict do nothing;
  return null;
end $$;

revoke all on function webhooks.queue_for_brokers from public;

create trigger queue_for_brokers after delete on webhooks.outbox
referencing old table as routed for each statement execute function webhooks.queue_for_brokers();
