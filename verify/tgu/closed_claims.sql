select 'tgu.closed_claim'::regclass;
