begin;

-- Without the column, a match that awaits a value would count as credited.
update imaging.request_route_match set refused_for = awaited where awaited <> '{}';
alter table imaging.request_route_match drop awaited, drop route_version, drop is_moot;
comment on column imaging.request_route_match.counts is null;

drop table imaging.pruned_route;

drop index imaging.route_by_place;
alter table imaging.route
  drop edges, drop revision, drop version, drop footprint_version, drop revised_at, drop assessed_at, drop arrival_no,
  drop kept;
comment on table imaging.route is 'Every route passport, matched or not, so that a redelivery changes nothing.';
comment on column imaging.route.received_at is null;
drop sequence imaging.arrival_no;

drop type imaging.checked_hit;
alter type imaging.passport drop attribute edges, drop attribute revision, drop attribute polarization;
alter table imaging.settings drop assumed_limits, drop awaiting_values_after, drop route_retention;

commit;
