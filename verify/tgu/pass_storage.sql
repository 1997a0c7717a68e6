select 'tgu.keep_passes'::regproc;
select 'tgu.store_passes(tgu.fetched_passes[])'::regprocedure;
