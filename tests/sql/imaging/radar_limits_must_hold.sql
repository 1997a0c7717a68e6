begin;
select plan(2);
select test.start_imaging();

select imaging.create_request(test.box(0, 0, 2, 2), '2030-03-01Z', '2030-03-02Z', 'RSA', 'a',
  polarisation => 'vv', interferometry => true);

select imaging.apply_route(id, test.strip(0, 1), core.now(), core.now(), survey_type,
  polarisation => polarisation, interferometry => interferometry)
from (values
  ('optical', null, null, null), ('other channel', null, 'HH', true), ('single pass', null, 'VV', false),
  ('dual', null, 'VH+VV', true), ('silent', 'RSA', null, null)
) r (id, survey_type, polarisation, interferometry);

select results_eq(
  $$select outcome, refused_for::text, unchecked::text from imaging.matches order by match_no$$,
  $$values ('REFUSED', '{survey_type}', '{}'), ('REFUSED', '{polarisation}', '{}'),
  ('REFUSED', '{interferometry}', '{}'),
           ('CREDITED', '{}', '{}'), ('AWAITING_VALUES', '{}', '{polarisation,interferometry}')$$,
  'a radar route needs the channels and the mode that were asked for');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
