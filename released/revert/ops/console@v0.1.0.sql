begin;

drop function ops.console_plan;
drop function ops.console_fleet;
drop function ops.console_spacecraft;
drop function ops.console_outages;
drop function ops.console_attention;
drop function ops.page_offset;

commit;
