begin;

drop function core.refuse;
drop function core.commit_durably;
drop function core.wake;
drop function core.actor;
drop function core.iso;
drop function core.new_id;
drop function core.now;

commit;
