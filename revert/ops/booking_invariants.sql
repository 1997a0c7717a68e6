begin;

drop function ops.booking_breaches;

commit;
