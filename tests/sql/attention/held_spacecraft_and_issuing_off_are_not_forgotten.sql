begin;
select plan(6);

select test.planned_fleet(), test.calmly_at('0h'), tgu.hold_spacecraft('1', 'safe mode');
select is(test.kinds(), '{HELD,GAP}', 'a hold shows, with what it leaves uncovered');
select throws_ok($$select test.paste('HELD', '<why>')$$, 'TG422', null, 'a hold is not ended unread');
select test.paste('HELD');
select is(test.kinds(), '{}', 'the remedy clears it');

update tgu.settings set issuing_enabled = false;
select test.calmly_at('10 min');
select is(test.kinds(), '{ISSUING_OFF}', 'a shadow run shows, and its due plans do not');
select throws_ok($$select test.paste('ISSUING_OFF', '<why>')$$, 'TG422', null, 'it is not ended unread');
select test.paste('ISSUING_OFF'), test.rebuild('1h', '7h', '13h', '19h'), test.issue();
select is(test.kinds(), '{}', 'the remedy clears it');

select * from finish();
rollback;
