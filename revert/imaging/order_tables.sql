begin;

drop table imaging.request_recheck, imaging.status_change;
alter table imaging.request drop customer, drop reference, drop use_archive, drop arrival_no;
comment on type imaging.request_status is
  'ACCEPTED before the window and ACTIVE within it (both are open), EXPIRED after it, COMPLETED once covered enough. '
  'A request moves only rightwards.';

commit;
