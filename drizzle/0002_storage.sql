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
