select 'core.outbox'::regclass;
select 'core.dead_letter'::regclass;
