begin;

drop function tgu.forget_unlisted;
drop function tgu.refreshes_ahead_of_unlisted;
drop function tgu.remember_unlisted;
drop view tgu.unlisted_spacecraft;

commit;
