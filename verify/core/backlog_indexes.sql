select 'core.outbox_by_topic'::regclass, 'core.dead_letter_open'::regclass, 'core.job_failing'::regclass;
