select 'tgu_reader'::regrole, 'tgu_operator'::regrole, 'tgu_bridge'::regrole;
