begin;

drop view tgu.unapplied_acceptance;
drop function tgu.retry_late_acceptances, tgu.apply_late_acceptance, tgu.accept_closed_attempt, tgu.plan_around,
  tgu.was_given_up;

commit;
