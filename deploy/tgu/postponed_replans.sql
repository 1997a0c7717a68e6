begin;

-- No key and no reference, because either could make the insert wait for another transaction.
create table tgu.postponed_replan (
  replan_id     bigint generated always as identity primary key,
  spacecraft_id text not null,
  reason        text not null
);
create index on tgu.postponed_replan (spacecraft_id);
comment on table tgu.postponed_replan is
  'Spacecraft that were locked when a setting, station or outage changed. Each is replanned before its next issue.';

grant select on tgu.postponed_replan to tgu_reader;

commit;
