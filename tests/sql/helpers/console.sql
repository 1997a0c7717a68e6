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

-- On top of the scene: station A is described and is out for the first uploads, B is idle, and the first plan of 5 is
-- withdrawn and lies under two superseded ones.
create function test.console_troubles() returns void
language plpgsql as $$
begin
  insert into tgu.station (kpp_id, antennas, turnaround) values ('A', 30, '0'), ('B', 1, '0');
  perform tgu.withdraw_plan((test.plan_at('1h', '5')).plan_id, 'safe mode after a wheel fault');
  perform test.rebuild('50 min', '7h', '13h', '19h');
  perform test.recalculate('{40 min, 7h, 13h, 19h}', '5');
  perform test.recalculate('{7h, 13h, 19h}', '5');
  perform tgu.declare_outage('A', test.at('55 min'), test.at('2h'), 'ice on the dish');
end $$;

-- On top of the scene: orders whose shapes, names and routes are hard to show.
create function test.console_orders() returns void
language plpgsql as $$
declare
  v_long constant text := 'Flood monitoring of the lower delta for the civil protection agency, ';
begin
  perform test.request(v_long || 'first round', test.box(-70, -20, -50, 0), 'OPTICS', test.at('-1 day'), test.at('0h'));
  perform test.route('delta', test.box(-71, -21, -49, 1), test.at('-1h'));
  perform test.request(r.name, r.area, 'OPTICS', test.at('0h'), test.at('1 day'), importance => r.weight)
  from (values
    (v_long || 'second round', test.box(-70, -20, -50, 0), 1),
    ('Field', test.box(30, 0, 30.004, 0.004), 1),
    ('Field margins', test.box(31, 0, 32, 1), 2),
    ('Ports', 'MULTIPOLYGON(((-120 30, -119.9 30, -119.9 30.1, -120 30)), ((100 30, 100.1 30, 100.1 30.1, 100 30)))', 1)
  ) r (name, area, weight);

  perform imaging.create_request(test.box(60, 40, 80, 60), test.at('-1 day'), test.at('1 day'), 'OPTICS', 'Steppe',
    min_sun_angle => 10, max_cloud_cover => 20, customer => 'Ministry', id => test.request_id('Steppe'));
  perform imaging.apply_route(r.id, test.box(r.west, 39, r.west + 5, 61), test.at('-1h'), test.at('-59 min'),
    sun_angle => r.sun, cloud_cover => r.cloud)
  from (values
    ('clear', 60, 30, 5), ('again', 60, 30, 5), ('night 1', 65, -12, 5), ('night 2', 70, -3, 5), ('raw', 75, 30, null)
  ) r (id, west, sun, cloud);
  perform test.forecast(test.opportunity('3h', 100, '4'), test.opportunity('8h', 80, '4'));
end $$;
