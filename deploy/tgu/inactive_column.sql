begin;

alter table tgu.spacecraft_snapshot add inactive_during tstzmultirange not null default '{}';
comment on column tgu.spacecraft_snapshot.inactive_during is
  'When NSI did not allow it. Spells that ended under release 0.1.0 are not known.';

update tgu.spacecraft_snapshot set inactive_during = multirange(tstzrange(updated_at, null)) where not active;

commit;
