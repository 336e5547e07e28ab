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
