select 'tgu.plan_recalculation_job'::regclass;
select 'tgu.committed_end'::regclass;
select 'tgu.chain_input'::regtype;
select 'tgu.inputs_for(core.claim[])'::regprocedure;
select 'tgu.chain_inputs(text)'::regprocedure;
select 'tgu.claim_rebuilds(text, integer)'::regprocedure;
