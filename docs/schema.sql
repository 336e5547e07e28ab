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

-- 52 bits of microseconds, then 76 random bits, taken from around the fixed bits of a random UUID.
create function webhooks.new_id(made_at timestamptz) returns uuid
language plpgsql volatile as $$
declare
  random text := encode(uuid_send(gen_random_uuid()), 'hex');
begin
  return lpad(to_hex((extract(epoch from made_at) * 1000000)::bigint), 13, '0') || left(random, 12) || right(random, 7);
end $$;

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

ALTER TABLE "webhooks"."endpoint" ADD CONSTRAINT "endpoint_tenant_id_tenant_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "webhooks"."tenant"("id") ON DELETE no action ON UPDATE no action;
ALTER TABLE "webhooks"."endpoint_secret" ADD CONSTRAINT "endpoint_secret_endpoint_id_endpoint_id_fk" FOREIGN KEY ("endpoint_id") REFERENCES "webhooks"."endpoint"("id") ON DELETE cascade ON UPDATE no action;
ALTER TABLE "webhooks"."subscription" ADD CONSTRAINT "subscription_endpoint_id_endpoint_id_fk" FOREIGN KEY ("endpoint_id") REFERENCES "webhooks"."endpoint"("id") ON DELETE cascade ON UPDATE no action;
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
CREATE INDEX "event_by_ordering_key" ON "webhooks"."event" USING btree ("ordering_key","tenant_id","id") WHERE ordering_key is not null;
CREATE INDEX "pull_message_by_endpoint" ON "webhooks"."pull_message" USING btree ("endpoint_id");
CREATE UNIQUE INDEX "source_name" ON "webhooks"."source" USING btree ("name") WHERE deleted_at is null;
CREATE INDEX "rollup_by_age" ON "webhooks"."rollup" USING btree ("resolution","starts_at");
CREATE INDEX "api_key_by_tenant" ON "webhooks"."api_key" USING btree ("tenant_id","id");
CREATE INDEX "audit_entry_by_tenant" ON "webhooks"."audit_entry" USING btree ("tenant_id","id");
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

-- The one place where an event is written. It only inserts: no notification, no job and no lock on a shared row, each of
-- which would cut the commit rate of the caller's transaction. Returns null when the idempotency key is taken.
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
    insert into webhooks.event (id, created_at, tenant_id, type, data, ordering_key, endpoint_id, source_id, traceparent)
    values (id, published_at, tenant, type, data, ordering_key, endpoint, source, traceparent);
  else
    insert into webhooks.event (
      id, created_at, tenant_id, type, data, idempotency_key, ordering_key, endpoint_id, source_id, traceparent)
    values (id, published_at, tenant, type, data, idempotency_key, ordering_key, endpoint, source, traceparent)
    on conflict do nothing;
    if not found then
      return null;
    end if;
  end if;
  insert into webhooks.outbox (tenant_id, event_id) values (tenant, id);
  return id;
end $$;

-- What every door calls, with input that the door has checked. A refusal is an outcome and not an exception, so that it
-- leaves the caller's transaction usable: created, duplicate, conflict, tenant_reserved, tenant_deleted or
-- endpoint_not_found.
create function webhooks.publish(
  tenant text, type text, data text, idempotency_key text, ordering_key text, endpoint uuid,
  source uuid default null, traceparent text default null,
  out id text, out outcome text
)
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
declare
  event_id uuid;
begin
  if tenant = 'system' then
    outcome := 'tenant_reserved';
  elsif exists (select from webhooks.tenant t where t.id = tenant and t.deleted_at is not null) then
    outcome := 'tenant_deleted';
  elsif endpoint is not null then
    perform from webhooks.endpoint e where e.id = endpoint and e.tenant_id = tenant and e.deleted_at is null;
    if not found then
      outcome := 'endpoint_not_found';
    end if;
  end if;

  -- Goes round again only if retention removes the key's event between the two statements.
  while outcome is null loop
    event_id := webhooks.append_event(tenant, type, data, idempotency_key, ordering_key, endpoint, source, traceparent);
    if event_id is not null then
      outcome := 'created';
    else
      select e.id, case
          when e.type = type and (e.data = data or e.erased_at is not null) and e.endpoint_id is not distinct from endpoint
            and e.ordering_key is not distinct from ordering_key
          then 'duplicate' else 'conflict' end
      into event_id, outcome
      from webhooks.event e
      where e.idempotency_key = idempotency_key and e.tenant_id = tenant;
    end if;
  end loop;
  id := webhooks.public_id('evt', event_id);
end $$;

-- The REST door: publishes in the order given, and creates tenants, so that the caller's next request finds them. It gives
-- up quickly on a key that an open transaction holds, since other requests share the statement.
create function webhooks.publish_each(
  tenants text[], types text[], payloads text[], idempotency_keys text[], ordering_keys text[], endpoints uuid[],
  sources uuid[], traceparents text[]
) returns table (id text, outcome text)
language plpgsql set lock_timeout = '100ms' as $$
#variable_conflict use_column
begin
  return query
  with published as materialized (
    select given.place, given.tenant, result.id, result.outcome
    from unnest(tenants, types, payloads, idempotency_keys, ordering_keys, endpoints, sources, traceparents) with ordinality
      as given (tenant, type, data, idempotency_key, ordering_key, endpoint, source, traceparent, place),
      webhooks.publish(given.tenant, given.type, given.data, given.idempotency_key, given.ordering_key, given.endpoint,
        given.source, given.traceparent) result
  ), new_tenants as (
    -- "on conflict" alone would wait for whoever is updating a tenant's row.
    insert into webhooks.tenant (id)
    select tenant from (select distinct tenant from published where outcome = 'created') as used
    where (select true from webhooks.tenant t where t.id = used.tenant) is null
    order by tenant
    on conflict do nothing
  )
  select id, outcome from published order by place;
end $$;

-- Works on the text, because jsonb refuses some valid JSON, such as \u0000.
create function webhooks.nests_deeper_than(data text, depth integer) returns boolean
language plpgsql immutable as $$
declare
  brackets text;
begin
  if octet_length(data) - octet_length(replace(replace(data, '{', ''), '[', '')) <= depth then
    return false;
  end if;
  brackets := translate(regexp_replace(data, E'"(?:[^"\\\\]|\\\\.)*"|[^][{}"]+', '', 'g'), '{}', '[]');
  for level in 1..depth loop
    brackets := replace(brackets, '[]', '');
  end loop;
  return brackets <> '';
end $$;

create function webhooks.emit(
  type text, data json, tenant text default 'default', idempotency_key text default null, ordering_key text default null
) returns text
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  body text := btrim(data::text, E' \t\r\n');
  fault text;
  result record;
begin
  type := btrim(type, E' \t\r\n');
  tenant := btrim(tenant, E' \t\r\n');
  fault := case
    when type is null or length(type) > 200 or type !~ '^[A-Za-z0-9_:/-]+([.][A-Za-z0-9_:/-]+)*$'
      then 'type must be up to 200 letters, digits and _ - : / in parts joined by full stops, such as order.created'
    when tenant is null or length(tenant) > 128 or tenant !~ '^[A-Za-z0-9][A-Za-z0-9_.:@+|-]*$'
      then 'tenant must be up to 128 letters, digits and _ - . : @ + |, starting with a letter or digit'
    when body is null then 'data is SQL null; for a JSON null, pass ''null'''
    when octet_length(body) > 1048576 then 'data is larger than the limit of 1 MiB'
    when webhooks.nests_deeper_than(body, 64) then 'data is nested deeper than the limit of 64'
    when length(idempotency_key) not between 1 and 256 then 'idempotency_key must be 1 to 256 characters'
    when length(ordering_key) not between 1 and 256 then 'ordering_key must be 1 to 256 characters'
  end;
  if fault is not null then
    raise invalid_parameter_value using message = 'webhooks.emit: ' || fault;
  end if;

  result := webhooks.publish(tenant, type, body, idempotency_key, ordering_key, null);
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

-- Lets an application's role publish, and nothing else.
create function webhooks.allow_publishing(role regrole) returns void
language plpgsql as $$
begin
  execute format('grant usage on schema webhooks to %s', role);
  execute format('grant execute on function
    webhooks.publish, webhooks.emit(text, json, text, text, text), webhooks.emit(text, jsonb, text, text, text),
    webhooks.emit(text, text, text, text, text) to %s', role);
end $$;

revoke all on all functions in schema webhooks from public;
