-- What runs inside the application's writes to a watched table. It all works from a "plan": the source's config, with its
-- id, name, tenant and lock columns. `binding.columns` there maps each name that the source uses to the table's column.

create type webhooks.row_version as (tenant text, ordering_key text, primary_key text, record text, reduced_record text);

create type webhooks.row_change as (
  new_row webhooks.row_version, old_row webhooks.row_version, changed_fields text[], conditions_met text[]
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

create function webhooks.row_version_sql(plan jsonb, names jsonb, row_sql text) returns text
language plpgsql stable as $$
declare
  key text[] := webhooks.texts(plan->'primaryKey');
  locks text[] := webhooks.texts(plan->'lockColumns');
begin
  return format('row(%s::text, %s::text, %s, %s, %s)::webhooks.row_version',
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
  sent text[] := webhooks.texts(plan->'columns');
  watched text[];
  changed text;
  met text;
begin
  if operation = 'INSERT' then
    return format('row(%s, null, null, null)::webhooks.row_change', new_row);
  elsif operation = 'DELETE' then
    return format('row(null, %s, null, null)::webhooks.row_change', old_row);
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

create function webhooks.append_row_event(
  source uuid, type text, table_json text, new_row webhooks.row_version, old_row webhooks.row_version, changed_fields text[]
) returns uuid
language plpgsql as $$
declare
  subject webhooks.row_version := coalesce(new_row, old_row);
  ordering_key text := coalesce(nullif(subject.ordering_key, ''), subject.primary_key);
  head text := concat('{"table":', table_json, ',"primaryKey":', coalesce(subject.primary_key, 'null'),
    ',"changedFields":', to_json(changed_fields), ',"record":');
  max_bytes constant integer := 1048576;
  data text;
begin
  -- A deleted tenant's events are dropped by routing, since looking it up here would cost every write a query.
  if subject.tenant is null or subject.tenant = 'system' or length(subject.tenant) > 128
    or subject.tenant !~ '^[A-Za-z0-9][A-Za-z0-9_.:@+|-]*$' then
    return null;
  end if;

  -- Null if neither row could be read. Measured before joining, which fails past 1 GB.
  if coalesce(octet_length(new_row.record)::bigint + octet_length(old_row.record), octet_length(subject.record)) <= max_bytes then
    data := concat(head, coalesce(new_row.record, 'null'), ',"oldRecord":', coalesce(old_row.record, 'null'), '}');
  end if;
  if data is null or octet_length(data) > max_bytes or webhooks.nests_deeper_than(data, 64) then
    data := concat(head,
      case when octet_length(new_row.reduced_record) < max_bytes / 4 then new_row.reduced_record else 'null' end,
      ',"oldRecord":',
      case when octet_length(old_row.reduced_record) < max_bytes / 4 then old_row.reduced_record else 'null' end,
      ',"reduced":true}');
  end if;

  if length(ordering_key) > 256 then
    ordering_key := encode(sha256(convert_to(ordering_key, 'UTF8')), 'hex');
  end if;
  return webhooks.append_event(subject.tenant, type, data, ordering_key => ordering_key, source => source);
end $$;

-- Only the tenant's own version of a row goes into an event, so a row that moves is deleted for one and inserted for the other.
create function webhooks.trigger_body(plan jsonb, relation regclass) returns text
language plpgsql stable as $$
declare
  names jsonb := webhooks.current_columns(plan, relation);
  read text := '';
  operation text;
begin
  foreach operation in array array['INSERT', 'UPDATE', 'DELETE'] loop
    read := read || format(E'\n      when %L then change := case when webhooks.assert_columns(%L, %L, %L) then %s end;',
      operation, relation, plan, names, webhooks.row_change_sql(plan, names, operation, 'new', 'old'));
  end loop;

  -- Each call is an assignment, which skips the executor, where `perform` would not. The exception block writes nothing,
  -- so it takes no subtransaction id.
  return format($body$
declare
  change webhooks.row_change;
  name text;
  id uuid;
begin
  begin
    case tg_op %1$s
    end case;
  exception when others then
    change := webhooks.read_row_change(%2$L, tg_relid, tg_op, new, old);
  end;

  if tg_op = 'UPDATE' and (change.new_row).tenant = (change.old_row).tenant then
    foreach name in array array_remove(%3$L::text || change.conditions_met, null) loop
      id := webhooks.append_row_event(%4$L, %5$L || name, %6$L, change.new_row, change.old_row,
        array_remove(change.changed_fields, null));
    end loop;
    return null;
  end if;
  if %7$L and (change.old_row).tenant is not null then
    id := webhooks.append_row_event(%4$L, %5$L || 'deleted', %6$L, null, change.old_row, '{}');
  end if;
  if %8$L and (change.new_row).tenant is not null then
    id := webhooks.append_row_event(%4$L, %5$L || 'inserted', %6$L, change.new_row, null, '{}');
  end if;
  return null;
end $body$,
    read, plan, case when plan->'operations' ? 'update' then 'updated' end, plan->>'id', (plan->>'name') || '.',
    plan->'table', plan->'operations' ? 'delete', plan->'operations' ? 'insert');
end $$;
