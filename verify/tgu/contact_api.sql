select 'tgu.find_contacts(text, text, timestamptz, timestamptz, integer, uuid)'::regprocedure;
