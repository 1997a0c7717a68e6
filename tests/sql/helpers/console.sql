-- Markup that would run, load or restyle if it were ever read as markup.
create function test.hostile() returns text
language sql immutable
return $$"'></title><img src=x onerror="document.title='owned'"><style>*{display:none}</style>&amp;$$;

-- At 00:00, 25 spacecraft SAT-01... have plans at 01:00, 07:00 and 13:00. Of the first plans, that of 1 was rejected
-- and is ambiguous at its second attempt, and the others are accepted. 2 is held, and 3 has no plan
-- from 07:00 to 13:00.
create function test.console_scene() returns void
language plpgsql as $$
begin
  perform test.planned_fleet(variadic array(select generate_series(1, 25)::bigint));
  update tgu.spacecraft_snapshot
  set name = case norad_id when 1 then test.hostile() else 'SAT-' || to_char(norad_id, 'FM00') end;
  perform test.issue();
  perform tgu.apply_decision(gen_random_uuid(), a.spacecraft_id, a.plan_id, a.attempt_id,
    case a.spacecraft_id when '1' then 'REJECTED' else 'ACCEPTED' end, core.now(), test.hostile())
  from tgu.plan_issue_attempt a;
  perform test.rebuild('1h', '7h', '13h', '19h');
  perform sandbox.travel('1 minute');
  perform test.issue('DEADLINE_EXCEEDED');
  perform tgu.hold_spacecraft('2', test.hostile());
  perform tgu.declare_outage('A', test.at('12h'), test.at('14h'), test.hostile());
  update tgu.planned_plan set status = 'SUPERSEDED' where plan_id = (test.plan_at('7h', '3')).plan_id;

  perform test.request(r.name, r.area,
    begins_at => test.at('-1 day'), ends_at => test.at('1 day'), importance => r.weight)
  from (values
    ('Dateline', 'POLYGON((170 -20, -170 -20, -170 -10, 170 -10, 170 -20))', 9),
    ('Pole', 'POLYGON((0 85, 90 85, 180 85, -90 85, 0 85))', 5),
    (test.hostile(), test.box(10, 10, 10.1, 10.1), 1)) r (name, area, weight);
  perform test.route('west of the dateline', test.box(169, -21, 180, -9), test.at('-1h'));
end $$;
