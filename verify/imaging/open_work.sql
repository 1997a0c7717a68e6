select 'imaging.api_open_work'::regproc;
select 'imaging.open_work'::regproc;
select 'imaging.remaining_within'::regproc;
