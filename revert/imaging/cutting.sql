begin;

drop function imaging.cut_requests, imaging.in_layers;
comment on function imaging.remaining_after is null;

commit;
