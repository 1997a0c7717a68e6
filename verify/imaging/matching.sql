select 'imaging.credit_until_complete'::regproc;
select 'imaging.in_rounds'::regproc;
select 'imaging.credit'::regproc;
select 'imaging.lock_hits'::regproc;
select 'imaging.is_in_window'::regproc;
