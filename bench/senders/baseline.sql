create table endpoint (
  id integer primary key generated always as identity,
  tenant text not null,
  url text not null,
  secret text not null
);
create index on endpoint (tenant);

create table event (
  id bigint primary key generated always as identity,
  created_at timestamptz not null default now(),
  tenant text not null,
  type text not null,
  ordering_key text,
  data text not null
);

create table outbox (
  event_id bigint primary key,
  tenant text not null,
  ordering_key text
);

create table delivery (
  id bigint primary key generated always as identity,
  event_id bigint not null,
  endpoint_id integer not null,
  status text not null default 'pending',
  finished_at timestamptz
);
create index on delivery (endpoint_id, id);

create table attempt (
  delivery_id bigint not null,
  number integer not null,
  started_at timestamptz not null default now(),
  duration_ms integer,
  http_status smallint,
  response_excerpt text,
  primary key (delivery_id, number)
);

-- Statements prepared while these tables are empty would keep scanning them once they are full.
alter database bench set enable_seqscan = off;
alter database bench set jit = off;
