begin;
select plan(3);

select test.fleet_by_message();
select test.report(test.issue(null), 'OK');
select is(test.look_up(null), 0, 'an attempt that is not in doubt is left alone');

select test.calmly_at('30 min');
select alike((select detail from ops.attention), '%(key unknown). A message starts nothing if%');
select test.look_up('{7}', 'COMPLETED');
select alike((select detail from ops.attention), '%instance 7. Camunda shows the instance as COMPLETED.');

select * from finish();
rollback;
