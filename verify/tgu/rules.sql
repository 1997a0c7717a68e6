select 'tgu.rules_of'::regproc;
select 'tgu.rules_in_force'::regclass;
select 'tgu.downtime_in_force'::regclass;
select 'tgu.check_rules'::regproc;
select 'tgu.check_all_rules'::regproc;
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.settings'::regclass and tgname = 'check_own_rules';
