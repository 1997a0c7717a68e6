begin;

drop function ops.most_urgent;
drop function ops.overview;
drop function ops.metrics;

commit;
