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
