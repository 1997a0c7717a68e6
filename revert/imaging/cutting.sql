begin;

drop function imaging.cut_requests, imaging.in_layers, imaging.route_by_id;
comment on function imaging.remaining_after is null;

commit;
