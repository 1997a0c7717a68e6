begin;
select plan(4);

select sandbox.set_clock(test.at('0h'));
select core.store_dead_letters('t', '{0,0}', '{1,2}', '{k,k}', '{open,resolved}', '{X,X}', '{why,why}');
select core.resolve_dead_letter(dead_letter_id, 'DISMISSED') from core.dead_letter where value = 'resolved';
select core.raise_flag('OPEN', 's', 'd'), core.raise_flag('DISMISSED', 's', 'd'), core.record_action('verb', 's');
update core.flag set dismissed_at = core.now() where kind = 'DISMISSED';

select sandbox.set_clock(test.at('91 days')), test.tick();
select is(array(select value from core.dead_letter), '{open}', 'an unresolved dead letter stays');
select is(array(select kind from core.flag), '{OPEN}', 'so does a flag that nobody dismissed');
select is(count(*), 2::bigint, 'and every unsent event') from core.outbox;
select is(count(*), 1::bigint, 'and the record of what operators did') from core.operator_action;

select * from finish();
rollback;
