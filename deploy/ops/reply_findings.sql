-- Replies of NSI and ballistics that are not believed.
begin;

create or replace view ops.reply_finding as
select 'SUSPECT_REPLY' as kind, 'fleet' as subject, r.since, null::timestamptz as act_by,
  format('%s: %s%s. They stay active.', r.detail, array_to_string(r.absent_ids[:5], ', '),
    case when cardinality(r.absent_ids) > 5 then ' and more' end) as detail,
  format('select tgu.confirm_reply(%s, ''<why>'');', r.reply_id) as remedy, null as remedy_for_all
from tgu.suspect_reply r
where r.spacecraft_id is null and r.confirmed_at is null

union all
select 'SUSPECT_REPLY', r.spacecraft_id, r.since,
  (select e.end_time - s.notification_before_start from tgu.settings s, tgu.schedule_end e
   where e.spacecraft_id = r.spacecraft_id),
  r.detail || '. Those stay in use.',
  format('select tgu.confirm_reply(%s, ''<why>'');', r.reply_id),
  format('select tgu.confirm_passes(%s, ''<why>'');', max(r.reply_id) over ())
from tgu.suspect_reply r
join tgu.spacecraft_snapshot c using (spacecraft_id)
where c.active and r.confirmed_at is null;
comment on view ops.reply_finding is 'Part of ops.findings: replies that seem cut off.';

commit;
