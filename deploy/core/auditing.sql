begin;

create or replace function core.record_action(p_verb text, p_subject text, p_note text default null) returns void
language plpgsql as $$
begin
  -- Remedies in ops.attention carry <why>, so that pasting one unread changes nothing.
  if btrim(p_note) = '<why>' then
    perform core.refuse('TG422', format('%s on %s needs a note', p_verb, p_subject),
      'Put your reason in place of <why>, for the next shift.', 'note');
  end if;
  insert into core.operator_action (verb, subject, note) values (p_verb, p_subject, p_note);
end $$;

create or replace function core.record_override(p_verb text, p_subject text, p_note text) returns void
language sql
return core.record_action(p_verb, p_subject, case when btrim(p_note) <> '' then p_note else '<why>' end);
comment on function core.record_override is 'Records a verb that overrides the system, and refuses it without a note.';

create or replace function core.record_settings_change() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform core.record_action('update', format('%s.settings.%s', tg_table_schema, after.key),
    format('%s -> %s', coalesce(before.value, 'null'), coalesce(after.value, 'null')))
  from jsonb_each_text(to_jsonb(new)) after
  join jsonb_each_text(to_jsonb(old)) before using (key)
  where after.value is distinct from before.value;
  return null;
end $$;

create or replace trigger record_change after update on core.settings
for each row execute function core.record_settings_change();

create or replace function core.raise_flag(
  p_kind text, p_subject text, p_detail text, p_act_by timestamptz default null)
returns void
language sql
begin atomic
  insert into core.flag (kind, subject, detail, act_by)
  select p_kind, p_subject, p_detail, p_act_by
  where not exists (
    select from core.flag f
    where f.kind = p_kind and f.subject = p_subject and f.detail = p_detail);
end;
comment on function core.raise_flag is
  'Shows something in ops.attention until an operator dismisses it; the same thing, only once.';

revoke all on all routines in schema core from public;

commit;
