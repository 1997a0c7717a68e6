select assumed_limits, awaiting_values_after, route_retention from imaging.settings where false;
select edges, revision, version, footprint_version, arrival_no, kept from imaging.route where false;
select awaited, route_version from imaging.request_route_match where false;
select 'imaging.pruned_route'::regclass;
select 'imaging.checked_hit'::regtype;
