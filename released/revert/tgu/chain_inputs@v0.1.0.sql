begin;

drop function tgu.claim_rebuilds;
drop function tgu.chain_inputs;
drop function tgu.inputs_for;
drop type tgu.chain_input;
drop view tgu.committed_end;
drop view tgu.plan_recalculation_job;

commit;
