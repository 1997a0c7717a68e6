begin;
select plan(6);
select test.start_imaging();

select test.request('low'), test.request('high', test.box(0, 3, 2, 4), importance => 9),
       test.request('radar', survey_type => 'RSA'), test.request('next week', begins_at => '2030-03-08Z',
         ends_at => '2030-03-09Z'),
       test.request('aside', test.box(9, 0, 10, 1)), test.request('shot here', test.box(-2, 0, 1, 2)),
       test.request('over', ends_at => '2030-03-01 11:30Z'), test.request('fiji', test.box(179, -18, 181, -17));
select test.route('r', test.strip(0, 1));

set local role tgu_reader;
select results_eq($$
  select name, box2d(remaining_area)::text
  from imaging.open_work('POLYGON((0.5 -9,1.5 -9,1.5 9,0.5 9,0.5 -9))', '2030-03-01Z', '2030-03-02Z', 'optics')$$,
  $$values ('high', 'BOX(0.5 3,1.5 4)'), ('low', 'BOX(1 0,1.5 2)')$$,
  'open requests of the type and the time with ground left there, most important first');
reset role;
select is(count(*), 4::bigint, 'no type means any')
from imaging.open_work(test.box(0.5, -9, 1.5, 9), '2030-03-01Z', '2030-04-01Z');
select is(round((corridor_km2 / remaining_km2)::numeric, 6), 0.5, 'a corridor may cross the antimeridian')
from imaging.open_work(test.box(179.5, -20, 180.5, -10), '2030-03-01Z', '2030-03-02Z');
select alike(test.imaging_refusal($$select imaging.open_work(test.strip(0, 1), '2030-03-02Z', '2030-03-01Z')$$),
  'to: %');
select alike(test.imaging_refusal($$select imaging.open_work('north', now(), now())$$), 'corridor: %');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
