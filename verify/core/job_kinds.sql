select '{LOOKUP,FLEET,FORECAST}'::core.job_kind[];
select 1 / (count(*) = 3)::integer from pgmq.meta where queue_name in ('tgu_lookup', 'tgu_fleet', 'tgu_forecast');
