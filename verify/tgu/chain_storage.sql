select 'tgu.waiting_links'::regproc;
select 'tgu.is_sound_chain'::regproc;
select 'tgu.unbookable_contacts'::regproc;
select 'tgu.replace_chains'::regproc;
select 'tgu.read_chains'::regproc;
select 'tgu.store_chains'::regproc;
