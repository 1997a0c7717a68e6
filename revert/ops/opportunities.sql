begin;

delete from core.flag where kind = 'CANNOT_BE_MET';
drop view ops.outlook, ops.useful_opportunity, ops.opportunities, ops.opportunity_tasking;
drop function ops.review_requests, ops.judge_forecasts, ops.attainable_percent, ops.tasking_of;

commit;
