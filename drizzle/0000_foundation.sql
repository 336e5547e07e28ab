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
