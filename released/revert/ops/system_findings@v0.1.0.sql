begin;

drop view ops.liveness_finding;
drop view ops.live_pod;
drop view ops.flag_finding;
drop view ops.message_finding;
drop view ops.job_finding;

commit;
