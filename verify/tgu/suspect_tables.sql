select 'tgu.suspect_reply'::regclass;
