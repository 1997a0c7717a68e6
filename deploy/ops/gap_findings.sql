-- Time in the next 24 hours that no plan covers. ops.attention folds the rows that share a cause.
begin;

create or replace view ops.gap_finding as
select 'GAP' as kind, g.spacecraft_id as subject, null::timestamptz as since,
  case when g.start_time > (select core.now()::timestamptz(0)) then g.start_time - r.min_reissue_lead end as act_by,
  format('%s has no plan from %s%s: %s.', g.spacecraft_id, core.iso(g.start_time), ' to ' || core.iso(g.end_time),
    words.reason)
    || case when count(*) over alike > 1 then format(' With that cause there are %s gaps, of %s hours in the next 24.',
      count(*) over alike, round(sum(g.hours) over alike, 1)) else '' end as detail,
  words.advice as remedy, words.advice as remedy_for_all
from tgu.settings r
cross join tgu.gap_causes g
join (values
  ('held', 'it is held', 'Resume it as HELD says, once the reason for the hold is over.'),
  ('rebuild fails', 'its rebuild fails', 'Mend the FAILED_JOB.'),
  ('downtime', 'it is down at its contact', 'Lift the downtime if you can, or upload earlier with max_upload_ahead.'),
  ('outage', '%s is out', 'Lift the outage if %s is back, or upload earlier with max_upload_ahead.'),
  ('withdrawn', 'its plan was withdrawn', 'The next usable pass ends it. Tell those who count on the spacecraft.'),
  ('expired', 'its plan was not accepted in time', 'The next usable pass ends it. See tgu.history for why.'),
  ('no antenna', '%s has no free antenna', 'Get another antenna at %s, or upload earlier with max_upload_ahead.'),
  ('no pass', 'no pass is usable then', 'See tgu.usable_passes, or upload earlier with max_upload_ahead.')
) known (cause, reason, advice) using (cause)
cross join lateral (
  select format(known.reason, g.kpp_id),
    '-- ' || regexp_replace(format(known.advice, g.kpp_id), '[[:cntrl:]]', ' ', 'g')
) words (reason, advice)
-- In a shadow run another service flies the fleet. ISSUING_OFF says that nothing here does.
where r.issuing_enabled
window alike as (partition by g.cause, g.kpp_id);
comment on view ops.gap_finding is 'Part of ops.findings: the rows of tgu.gap_causes.';

commit;
