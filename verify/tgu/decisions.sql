select 'tgu.decision'::regtype;
select 'tgu.apply_decisions(jsonb)'::regprocedure;
select 'tgu.apply_decision(uuid, text, uuid, uuid, text, timestamptz, text)'::regprocedure;
select 'tgu.resolve_attempt(uuid, text, text)'::regprocedure;
select 'tgu.decision_waits(uuid)'::regprocedure;
select 'tgu.take_decisions(tgu.decision[], boolean)'::regprocedure;
