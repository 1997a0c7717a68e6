begin;

drop function imaging.rework(uuid, text, boolean), imaging.cut_again, imaging.start_over, imaging.store_tiles,
  imaging.check_again, imaging.missed_routes, imaging.came_in_time, imaging.is_credible, imaging.mistyped_time;

commit;
