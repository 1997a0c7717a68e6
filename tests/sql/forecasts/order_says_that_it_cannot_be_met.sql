begin;
select plan(7);

create function test.reason() returns text
language sql
return imaging.api_stapi_order(test.request_id('a'), '') #>> '{properties,status,reason_code}';

create function test.reasons(p_limit integer, p_next integer default null) returns text
language sql
return (
  select concat_ws(' ', (select string_agg(s ->> 'reason_code', ' ') from json_array_elements(page -> 'statuses') s),
    substring(page #>> '{links,0,href}' from 'next=.*'))
  from imaging.api_stapi_statuses(test.request_id('a'), p_limit, p_next, '') page);

select test.planned_fleet(), test.calmly_at('0h'), test.order('a');
select test.calmly_at('1 min'), test.forecast(test.opportunity('30h', 30));
select is(test.reason(), 'cannot_be_met', 'the order says so');
select is(test.reasons(10), 'cannot_be_met window_open', 'and so does the newest of its statuses');
select is(test.reasons(1) || ', ' || test.reasons(1, 2), 'cannot_be_met next=2, window_open', 'which are paged');

update core.flag set dismissed_at = core.now();
select test.calmly_at('1h'), test.forecast(test.opportunity('30h', 30));
select is(imaging.api_stapi_order(test.request_id('a'), '') #>> '{properties,status,timestamp}',
  core.iso(test.at('1 min')), 'it stands since it was first found, whatever an operator dismisses');

select test.calmly_at('2h'), test.forecast(test.opportunity('30h'));
select is(test.reason(), 'window_open', 'a better forecast ends it');

select test.calmly_at('3h'), test.forecast(), imaging.change_request(test.request_id('a'), test.at('3 days'));
select is(test.reason(), 'window_open', 'so does a change of the order, at once');

select test.forecast(), imaging.delete_request(test.request_id('a'));
select is(test.reasons(10), 'deleted window_open', 'and so does its end');

select * from finish();
rollback;
