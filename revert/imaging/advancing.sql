begin;

drop function imaging.advance_requests, imaging.release_requests, imaging.lock_requests_behind, imaging.is_behind,
  imaging.recheck_requests;

commit;
