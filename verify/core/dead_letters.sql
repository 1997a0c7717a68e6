select 'core.store_dead_letters(text, integer[], bigint[], bytea[], bytea[], text[], text[])'::regprocedure;
select 'core.resolve_dead_letter(bigint, text)'::regprocedure;
