begin;
select plan(40);

select test.planned_fleet(1, 2, 3, 4);
select test.recalculate('{4 min,7h}', '3');
select test.issue();
select test.decide((test.state('4')).active_attempt_id, 'ACCEPTED', md5('1')::uuid);
create temp table outcome (item bigint, outcome text);

-- Few event ids and attempts, so that duplicates, stale decisions and mismatches meet in every order.
select setseed(0.5);
create temp table batch as
select trial, jsonb_agg(
  test.decision(attempts[1 + floor(random() * 4)], case when random() < 0.5 then 'ACCEPTED' else 'REJECTED' end,
    md5(floor(random() * 7)::text)::uuid)
  || case when random() < 0.2 then '{"spacecraft_id": "x"}' else '{}' end::jsonb) as messages
from generate_series(1, 40) trial, generate_series(1, 9),
  (select array_agg(attempt_id order by spacecraft_id) from tgu.plan_issue_attempt) a (attempts)
group by trial;

select is(
  test.what_if(format('insert into outcome select item, outcome from tgu.apply_decisions(%L)', messages), effects),
  test.what_if(format('insert into outcome select n, outcome from jsonb_array_elements(%L) with ordinality e (m, n), '
    'tgu.apply_decisions(jsonb_build_array(m))', messages), effects),
  'batch ' || trial)
from batch, (values ($$select concat_ws(E'\n',
  array(select outcome from outcome order by item),
  array(select p from tgu.planned_plan p order by 1),
  array(select a from tgu.plan_issue_attempt a order by 1),
  array(select s from tgu.spacecraft_planning_state s order by 1),
  array(select (key, status) from core.job order by 1),
  array(select e from tgu.processed_plan_decision_event e order by 1),
  array(select (subject, detail) from core.flag order by 1))$$)) q (effects);

select * from finish();
rollback;
