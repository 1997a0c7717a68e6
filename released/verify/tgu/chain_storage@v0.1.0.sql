select 'tgu.link'::regtype;
select 'tgu.calculated_chain'::regtype;
select 'tgu.is_sound_chain(text, tgu.link[])'::regprocedure;
select 'tgu.replace_chain(text, tgu.link[])'::regprocedure;
select 'tgu.store_chains(jsonb)'::regprocedure;
