begin;

drop function imaging.api_open_work, imaging.open_work, imaging.remaining_within;

commit;
