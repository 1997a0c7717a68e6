begin;
select plan(3);

select test.planned_fleet(), gen_random_uuid() as claim \gset

select is_empty(format('select tgu.recover_claim(%L)', :'claim'), 'a claim that a proxy holds back has opened nothing');
select is_empty(format('select tgu.claim_due_plans(''pod'', 1, %L)', :'claim'), 'nor does it when it arrives after all');
select isnt_empty($$select tgu.claim_due_plans('pod', 1)$$, 'so the next claim gets the plan');

select * from finish();
rollback;
