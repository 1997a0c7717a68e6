-- What people did, and what people should look at.
begin;

create table core.operator_action (
  action_id bigint generated always as identity primary key,
  acted_at  timestamptz not null default core.now(),
  actor     text not null default core.actor(),
  verb      text not null,
  subject   text not null,
  note      text
);
create index on core.operator_action (subject);
comment on table core.operator_action is
  'Every operator verb and change of a setting, with who called it. Never pruned.';

create table core.flag (
  flag_id      bigint generated always as identity primary key,
  kind         text not null,
  subject      text not null,
  detail       text not null,
  raised_at    timestamptz not null default core.now(),
  act_by       timestamptz,
  dismissed_at timestamptz
);
create index on core.flag (subject);
create index on core.flag (dismissed_at);
comment on table core.flag is
  'Things that happened once and need a person. Conditions that last are derived in ops.attention instead.';

grant select on core.operator_action, core.flag to tgu_reader;

commit;
