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
