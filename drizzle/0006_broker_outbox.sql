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
