select 'tgu.fill_contact()'::regprocedure;
