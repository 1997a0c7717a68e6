-- Three more kinds of job. The order of the enum is the lock order, so a kind comes before those that its result asks for.
begin;

alter type core.job_kind add value 'LOOKUP' before 'REFRESH';
alter type core.job_kind add value 'FLEET' before 'PUBLISH';
alter type core.job_kind add value 'FORECAST' before 'PUBLISH';
comment on type core.job_kind is
  'SYNC reads the fleet, LOOKUP searches for an attempt''s process instance, REFRESH reads a spacecraft''s passes, '
  'REBUILD calculates its chain, FLEET improves all chains together, FORECAST predicts imaging opportunities, '
  'and PUBLISH sends a key''s outgoing events. A transaction locks jobs in this order.';

-- Queue tables turn over many times a minute, so they are vacuumed by count of dead rows, not by share.
do $$
declare
  v_queue text;
begin
  foreach v_queue in array array['tgu_lookup', 'tgu_fleet', 'tgu_forecast'] loop
    perform pgmq.create(v_queue);
    execute format(
      'alter table pgmq.%I set (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, '
      'autovacuum_vacuum_cost_delay = 0)', 'q_' || v_queue);
  end loop;
end $$;

commit;
