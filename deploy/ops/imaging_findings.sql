-- What needs a person in imaging.
begin;

create or replace view ops.imaging_finding as
select 'AWAITING_VALUES' as kind, w.route_id::text collate "default" as subject, w.since, null::timestamptz as act_by,
  format('Its passport has no %s, so it earns nothing on %s request(s), such as %s.',
    array_to_string(w.limits, ' or '), w.requests, w.example) as detail,
  format('select imaging.assess_route(%L, ''<why>'', %s);', w.route_id, (
    select string_agg(format('%1$s => ''<%1$s>''', argument), ', ')
    from unnest(w.limits) name,
      unnest(case name when 'resolution' then '{resolution_range,resolution_azimuth}' else array[name] end) argument
  )) as remedy,
  null::text as remedy_for_all
from (
  select m.route_id, min(m.received_at) as since, array_agg(distinct name) as limits,
         count(distinct m.request_id) as requests, min(m.request_id::text) as example
  -- Capped, so that a site whose passports never carry a value does not slow the whole list down.
  from (select m.route_id, m.request_id, m.awaited, route.received_at
        from imaging.request_route_match m
        join imaging.route route using (route_id)
        where m.awaited <> '{}' and not m.is_moot
          and route.received_at < (select core.now() - s.awaiting_values_after from imaging.settings s)
        limit 1000) m,
    unnest(m.awaited) name
  group by m.route_id) w;
comment on view ops.imaging_finding is 'Part of ops.findings: routes that have waited long for a value.';

commit;
