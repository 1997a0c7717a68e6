begin;

select tgu.replan(array_agg(r.spacecraft_id), r.reason) from tgu.postponed_replan r group by r.reason;
drop table tgu.postponed_replan;

commit;
