begin;

drop function imaging.prune_routes, imaging.receive_routes, imaging.requests_concerned, imaging.is_repeat,
  imaging.corners, imaging.store_routes;

commit;
