-- What stops forecasts. Where none has ever been asked for, nothing shows.
begin;

create or replace view ops.forecast_finding as
select 'FAILED_JOB' as kind, 'FORECAST ' || j.key collate "default" as subject, j.failing_since as since,
  null::timestamptz as act_by,
  format('%s: %s', case j.status when 'FAILED' then 'Gave up for now' else 'Still trying' end, j.last_error) as detail,
  format('select ops.retry_job(''FORECAST'', %L);', j.key) as remedy,
  'select ops.retry_jobs(''FORECAST'');' as remedy_for_all
from core.job j
where j.kind = 'FORECAST' and j.last_error is not null

union all
select 'NO_POD', 'forecast', (select max(p.seen_at) from ops.pod p where 'forecast' = any (p.roles)), null,
  'No live pod forecasts opportunities, so those shown grow old. Start one with TGU_OPPORTUNITIES_URL, or forget them.',
  'select ops.forget_forecasts();', null
where exists (select from core.job j where j.kind = 'FORECAST')
  and not exists (select from ops.live_pod p where 'forecast' = any (p.roles));
comment on view ops.forecast_finding is 'Part of ops.findings: forecasts that are not being made.';

commit;
