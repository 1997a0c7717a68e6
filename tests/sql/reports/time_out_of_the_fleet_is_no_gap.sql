begin;
select plan(3);

-- Both fly an accepted plan from 01:00 to 07:00. NSI leaves 1 out from 07:00 to 19:00, and 2 from 07:00 on.
select test.planned_fleet(1, 2, 3), test.issue();
select test.decide(attempt_id, 'ACCEPTED') from tgu.plan_issue_attempt;
select sandbox.set_clock(test.at('7h'));
select test.sync_list('[{"norad_id": 1, "valid_to": "2000-01-01"}, {"norad_id": 2, "valid_to": "2000-01-01"},
  {"norad_id": 3}]');
select sandbox.set_clock(test.at('19h'));
select test.sync_list('[{"norad_id": 1}, {"norad_id": 2, "valid_to": "2000-01-01", "name": "OLD"}, {"norad_id": 3}]');
select sandbox.set_clock(test.at('21h'));

select results_eq($$select subject, covered_percent from ops.report(test.at('1h')) where scope = 'spacecraft'$$,
  $$values ('1', 75.0), ('2', 100), ('3', 30)$$,
  'neither a spell that has ended counts, nor one in which NSI changed the name');
select is((select covered_percent from ops.report(test.at('1h')) where scope = 'fleet'), 52.9,
  'the fleet flew 18 of its 34 hours');
select results_eq($$select subject from ops.report(test.at('8h'), test.at('18h')) where scope = 'spacecraft'$$,
  $$values ('3')$$, 'a spacecraft that was out for the whole period is not listed');

select * from finish();
rollback;
