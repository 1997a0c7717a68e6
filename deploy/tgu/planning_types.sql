begin;

create type tgu.contact as (spacecraft_id text, kpp_id text, start_time timestamptz, end_time timestamptz);
comment on type tgu.contact is 'An upload. It holds an antenna until the station''s turnaround after its end.';

alter type tgu.link add attribute contact_start timestamptz, add attribute contact_end timestamptz;

create type tgu.planning_input as (
  key text, lease uuid, lease_seconds integer, alone boolean, network json, revision bigint, now timestamptz,
  target interval, delta interval, lead interval, tolerance interval,
  max_contact interval, max_upload_ahead interval, priority double precision,
  pass_kpp_ids text[], pass_starts timestamptz[], pass_ends timestamptz[],
  planned_starts timestamptz[], planned_ends timestamptz[], planned_kpp_ids text[], planned_end_kpp_ids text[],
  planned_contact_starts timestamptz[], planned_contact_ends timestamptz[], first_is_reopened boolean,
  spent_starts timestamptz[], spent_kpp_ids text[],
  committed_end timestamptz, committed_end_kpp_id text, committed_contact_end timestamptz, holes json,
  stations_out text[]);
comment on type tgu.planning_input is
  'What the calculation needs for one spacecraft. Rows that come together share the network of the first.';

commit;
