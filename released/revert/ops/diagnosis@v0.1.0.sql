begin;

drop function ops.allowed_platforms;
drop function ops.sample_spacecraft;
drop function ops.diagnosis;
drop function ops.cron_runs_tick;

commit;
