begin;

drop trigger mark_at_commit on tgu.pending_confirmation;
drop function tgu.confirm_passes, tgu.confirm_reply, tgu.mark_confirmed, tgu.doubt_reply, tgu.pass_shortfall,
  tgu.fleet_shortfall;

commit;
