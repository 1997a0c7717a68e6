begin;
select plan(6);

select test.calmly_at('0h'), test.add_dead_letters('decisions.v1');
select is(test.kinds(), '{DEAD_LETTER}', 'a dead letter shows');
select throws_ok($$select test.paste('DEAD_LETTER', '<why>')$$, 'TG422', null, 'the remedy is refused unread');
select test.paste('DEAD_LETTER');
select is(test.kinds(), '{}', 'the remedy clears it');

select test.add_dead_letters($$it's a topic$$, 500);
select is(test.kinds(), '{DEAD_LETTER}', 'a flood is one row');
select replace(remedy, '<why>', 'a bad release') as remedy from ops.attention \gset
select test.add_dead_letters($$it's a topic$$);
:remedy
select is((select count(*) from ops.findings()), 1::bigint,
  'whose remedy spares a letter that came after it was shown');

select test.add_dead_letters('a', 1000), test.add_dead_letters('z', 1001);
select results_eq($$select substring(subject from ' .*') from ops.attention order by detail$$,
  $$values (' and 999 more'), (null), (' and 1000 or more')$$, 'each topic is counted, up to a thousand');

select * from finish();
rollback;
