select 'tgu.record_inactive_spell()'::regprocedure;
