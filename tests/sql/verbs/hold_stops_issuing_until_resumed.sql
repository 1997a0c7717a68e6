begin;
select plan(6);

select test.planned_fleet();
select throws_ok($$select tgu.resume_spacecraft('1')$$, 'TG409', null, 'only a held spacecraft can be resumed');
select throws_ok($$select tgu.hold_spacecraft('2', 'why')$$, 'TG404', null, 'only a known one can be held');

select tgu.hold_spacecraft('1', 'safe mode');
select throws_like($$select tgu.hold_spacecraft('1', 'again')$$, '%safe mode%', 'a second hold names the first');
select test.recalculate('{50 min,7h}');
select is((test.plan_at('50 min')).status, 'PLANNED', 'planning goes on');
select is(test.issue(), null, 'issuing does not');

select tgu.resume_spacecraft('1'), test.rebuild('50 min', '7h');
select isnt(test.issue(), null, 'until the hold ends');

select * from finish();
rollback;
