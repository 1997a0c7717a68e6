begin;

create table tgu.closed_claim (
  claim     uuid primary key,
  closed_at timestamptz not null default core.now()
);
comment on table tgu.closed_claim is
  'Claims that got no reply, and that their pod has asked after. One that a proxy delivers later opens no attempt.';

commit;
