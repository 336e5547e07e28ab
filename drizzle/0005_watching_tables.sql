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
