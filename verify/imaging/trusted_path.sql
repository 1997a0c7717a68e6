select 'imaging.search_path_risks()'::regprocedure;
