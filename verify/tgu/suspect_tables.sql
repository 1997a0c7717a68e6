select 'tgu.suspect_reply'::regclass, 'tgu.pending_confirmation'::regclass;
