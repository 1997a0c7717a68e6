begin;
select plan(3);

select sandbox.set_clock(test.at('0h'));
select core.enqueue('REFRESH', '{a,b,a}', 'FIRST');
select sandbox.set_clock(test.at('1h'));
select core.enqueue('REFRESH', '{a}', 'SECOND');

select results_eq($$select key collate "default", status::text, reason from core.job order by key$$,
  $$values ('a', 'PENDING', 'FIRST'), ('b', 'PENDING', 'FIRST')$$, 'each key has one pending job');
select results_eq($$select msg_id, message #>> '{}' from pgmq.q_tgu_refresh order by 1$$,
  $$select msg_id, key collate "default" from core.job order by 1$$, 'and one message, which names it');
select is(requested_at, test.at('0h'), 'which has waited since its first signal') from core.job where key = 'a';

select * from finish();
rollback;
