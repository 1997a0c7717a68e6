-- Today's types and tables, for reading. `make schema` writes this file; sqitch deploys from deploy/.

create type tgu.attempt_status as enum (
  'STARTING',
  'STARTED',
  'AMBIGUOUS',
  'ACCEPTED',
  'REJECTED',
  'FAILED'
);
comment on type tgu.attempt_status is
  'STARTING, STARTED and AMBIGUOUS are open, and block the spacecraft.
ACCEPTED and REJECTED are decisions.
FAILED: no process started, or decision_timeout closed it.';

create type tgu.calculated_chain as (
  key text,
  lease uuid,
  revision bigint,
  links tgu.link[]
);

create type tgu.contact as (
  spacecraft_id text,
  kpp_id text,
  start_time timestamp with time zone,
  end_time timestamp with time zone
);
comment on type tgu.contact is
  'An upload. It holds an antenna until the station''s turnaround after its end.';

create type tgu.decision as (
  event_id uuid,
  spacecraft_id text,
  plan_id uuid,
  attempt_id uuid,
  decision text,
  decision_time timestamp with time zone,
  reason text
);

create type tgu.fetched_passes as (
  key text,
  lease uuid,
  norad_id bigint,
  payload text,
  kpp_ids text[],
  starts timestamp with time zone[],
  ends timestamp with time zone[]
);

create type tgu.link as (
  start_time timestamp with time zone,
  end_time timestamp with time zone,
  kpp_id text,
  end_kpp_id text,
  contact_start timestamp with time zone,
  contact_end timestamp with time zone
);

create type tgu.lookup_result as (
  key text,
  lease uuid,
  attempt_id uuid,
  instance_keys bigint[],
  instance_state text,
  incident text,
  error text
);
comment on type tgu.lookup_result is
  'What Camunda''s search said of an attempt. instance_keys is null for a miss.';

create type tgu.plan_status as enum (
  'PLANNED',
  'ISSUING',
  'WAITING_DECISION',
  'START_AMBIGUOUS',
  'ACCEPTED',
  'REJECTED',
  'SUPERSEDED',
  'EXPIRED'
);
comment on type tgu.plan_status is
  'PLANNED: waits for its time.
ISSUING: a pod is starting its process.
WAITING_DECISION: the process started.
START_AMBIGUOUS: nobody knows whether it started; never retried.
ACCEPTED: the spacecraft has it.
REJECTED: an operator withdrew it after it was accepted.
SUPERSEDED: no longer in the chain; it may come back.
EXPIRED: its time went by.';

create type tgu.planning_input as (
  key text,
  lease uuid,
  lease_seconds integer,
  alone boolean,
  network json,
  revision bigint,
  now timestamp with time zone,
  target interval,
  delta interval,
  lead interval,
  tolerance interval,
  max_contact interval,
  max_upload_ahead interval,
  priority double precision,
  pass_kpp_ids text[],
  pass_starts timestamp with time zone[],
  pass_ends timestamp with time zone[],
  planned_starts timestamp with time zone[],
  planned_ends timestamp with time zone[],
  planned_kpp_ids text[],
  planned_end_kpp_ids text[],
  planned_contact_starts timestamp with time zone[],
  planned_contact_ends timestamp with time zone[],
  first_is_reopened boolean,
  spent_starts timestamp with time zone[],
  spent_kpp_ids text[],
  committed_end timestamp with time zone,
  committed_end_kpp_id text,
  committed_contact_end timestamp with time zone,
  holes json,
  stations_out text[]
);
comment on type tgu.planning_input is
  'What the calculation needs for one spacecraft. Rows that come together share the network of the first.';

create type tgu.platform as (
  spacecraft_id text,
  norad_id bigint,
  nsi_id text,
  business_key text,
  name text,
  status text,
  mission text,
  valid_from timestamp with time zone,
  valid_to timestamp with time zone,
  active boolean
);

create type tgu.process_start as (
  attempt_id uuid,
  plan_id uuid,
  spacecraft_id text,
  start_time timestamp with time zone,
  end_time timestamp with time zone,
  kpp_id text,
  late_seconds double precision,
  start_within_seconds double precision,
  contact_start timestamp with time zone,
  contact_end timestamp with time zone,
  message_ttl_seconds double precision
);
comment on type tgu.process_start is
  'One process to start: by a message if message_ttl_seconds is set. late_seconds is null for a resend. A pod that was frozen for longer than start_within_seconds reports NOT_SENT instead.';

create type tgu.settlement as (
  attempt_id uuid,
  status tgu.attempt_status,
  finished_at timestamp with time zone,
  event_id uuid,
  reason text
);

create type tgu.start_report as (
  attempt_id uuid,
  code text,
  instance_key bigint,
  detail text
);

create table tgu.closed_claim (
  claim uuid not null,
  closed_at timestamp with time zone not null default core.now(),
  constraint closed_claim_pkey PRIMARY KEY (claim)
);
comment on table tgu.closed_claim is
  'Claims that got no reply, and that their pod has asked after. One that a proxy delivers later opens no attempt.';

create table tgu.pending_confirmation (
  confirmation_id bigint not null generated always as identity,
  reply_ids bigint[] not null,
  constraint pending_confirmation_pkey PRIMARY KEY (confirmation_id)
);
CREATE CONSTRAINT TRIGGER mark_at_commit AFTER INSERT ON tgu.pending_confirmation DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION tgu.mark_confirmed();
comment on table tgu.pending_confirmation is
  'Suspect replies that this transaction has confirmed. They are marked when it commits, and the row goes.';

create table tgu.plan_issue_attempt (
  attempt_id uuid not null default core.new_id(),
  plan_id uuid not null,
  spacecraft_id text not null,
  attempt_no integer not null,
  status tgu.attempt_status not null default 'STARTING'::tgu.attempt_status,
  cause text not null,
  claim uuid not null,
  claimed_by text not null,
  report_by timestamp with time zone not null,
  start_error text,
  process_instance_key bigint,
  decision_event_id uuid,
  decision_reason text,
  started_at timestamp with time zone,
  finished_at timestamp with time zone,
  created_at timestamp with time zone not null default core.now(),
  updated_at timestamp with time zone not null default core.now(),
  is_open boolean generated always as (status = ANY (ARRAY['STARTING'::tgu.attempt_status, 'STARTED'::tgu.attempt_status, 'AMBIGUOUS'::tgu.attempt_status])) stored,
  by_message boolean not null default false,
  sends integer not null default 1,
  resend_at timestamp with time zone generated always as (
CASE
    WHEN by_message AND status = 'STARTING'::tgu.attempt_status THEN report_by
    ELSE NULL::timestamp with time zone
END) stored,
  looked_up_at timestamp with time zone,
  instance_state text,
  incident text,
  lookup_error text,
  constraint plan_issue_attempt_pkey PRIMARY KEY (attempt_id),
  constraint only_a_message_is_sent_again CHECK (sends = 1 OR by_message AND sends > 1),
  constraint plan_issue_attempt_attempt_no_check CHECK (attempt_no > 0),
  constraint plan_issue_attempt_plan_id_fkey FOREIGN KEY (plan_id) REFERENCES tgu.planned_plan(plan_id) ON DELETE CASCADE,
  constraint settled_attempt_says_when CHECK (is_open = (finished_at IS NULL)),
  constraint uq_plan_issue_attempt_no UNIQUE (plan_id, attempt_no)
) with (fillfactor=80, autovacuum_vacuum_scale_factor=0.01);
CREATE UNIQUE INDEX one_open_attempt_per_spacecraft ON tgu.plan_issue_attempt USING btree (spacecraft_id) WHERE is_open;
CREATE INDEX plan_issue_attempt_resend ON tgu.plan_issue_attempt USING btree (resend_at) WHERE resend_at IS NOT NULL;
CREATE TRIGGER record_change AFTER UPDATE ON tgu.plan_issue_attempt REFERENCING OLD TABLE AS old_attempts NEW TABLE AS new_attempts FOR EACH STATEMENT EXECUTE FUNCTION tgu.record_attempt_changes();
CREATE TRIGGER record_creation AFTER INSERT ON tgu.plan_issue_attempt REFERENCING NEW TABLE AS new_attempts FOR EACH STATEMENT EXECUTE FUNCTION tgu.record_new_attempts();
comment on table tgu.plan_issue_attempt is
  'One issue of a plan: at most one BPMN process instance.';
comment on column tgu.plan_issue_attempt.cause is
  'Why it has this status.';
comment on column tgu.plan_issue_attempt.claim is
  'Chosen by the pod, to find the attempt again if the reply to its claim is lost.';
comment on column tgu.plan_issue_attempt.report_by is
  'The end of the lease: still STARTING then, it becomes AMBIGUOUS.';
comment on column tgu.plan_issue_attempt.start_error is
  'What the gateway said, if not success.';
comment on column tgu.plan_issue_attempt.decision_reason is
  'The decision''s reason, or the operator''s note.';
comment on column tgu.plan_issue_attempt.by_message is
  'How it was first started. It keeps that way.';
comment on column tgu.plan_issue_attempt.sends is
  'How many times a pod was told to send it.';
comment on column tgu.plan_issue_attempt.resend_at is
  'When its message is due again. See tgu.next_resend.';
comment on column tgu.plan_issue_attempt.looked_up_at is
  'When Camunda''s search was last asked about it.';
comment on column tgu.plan_issue_attempt.instance_state is
  'The state in which the search last showed its instance, such as ACTIVE, COMPLETED or TERMINATED.';
comment on column tgu.plan_issue_attempt.incident is
  'The incident that its instance then had.';
comment on column tgu.plan_issue_attempt.lookup_error is
  'Why the last search failed.';

create table tgu.planned_plan (
  plan_id uuid not null default core.new_id(),
  spacecraft_id text not null,
  start_time timestamp with time zone not null,
  end_time timestamp with time zone not null,
  kpp_id text not null,
  end_kpp_id text,
  status tgu.plan_status not null default 'PLANNED'::tgu.plan_status,
  cause text not null default 'CALCULATED'::text,
  issue_not_before timestamp with time zone,
  base_plan_id uuid,
  chain_version bigint not null default 0,
  accepted_at timestamp with time zone,
  superseded_by_plan_id uuid,
  adopted boolean not null default false,
  created_at timestamp with time zone not null default core.now(),
  updated_at timestamp with time zone not null default core.now(),
  is_planned boolean generated always as (status = 'PLANNED'::tgu.plan_status) stored,
  is_committed boolean generated always as (status = ANY (ARRAY['ISSUING'::tgu.plan_status, 'WAITING_DECISION'::tgu.plan_status, 'START_AMBIGUOUS'::tgu.plan_status, 'ACCEPTED'::tgu.plan_status])) stored,
  contact_start timestamp with time zone not null,
  contact_end timestamp with time zone not null,
  constraint planned_plan_pkey PRIMARY KEY (plan_id),
  constraint accepted_plan_says_when CHECK (status <> 'ACCEPTED'::tgu.plan_status OR accepted_at IS NOT NULL),
  constraint committed_plans_never_overlap EXCLUDE USING gist (hashtextextended(spacecraft_id, 0::bigint) WITH =, tstzrange(start_time, end_time) WITH &&) WHERE (is_committed),
  constraint contact_begins_by_the_start CHECK (contact_start <= start_time),
  constraint contact_lasts_up_to_1_day CHECK (contact_end > contact_start AND (contact_end - contact_start) <= '1 day'::interval),
  constraint plan_ends_after_it_starts CHECK (end_time > start_time),
  constraint planned_plan_spacecraft_id_fkey FOREIGN KEY (spacecraft_id) REFERENCES tgu.spacecraft_snapshot(spacecraft_id),
  constraint uq_planned_plan_business_key UNIQUE (spacecraft_id, start_time, end_time, kpp_id)
) with (fillfactor=80, autovacuum_vacuum_scale_factor=0.01);
CREATE INDEX planned_plan_contact ON tgu.planned_plan USING btree (kpp_id, contact_end) WHERE (is_planned OR is_committed) AND kpp_id IS NOT NULL;
CREATE INDEX planned_plan_end ON tgu.planned_plan USING btree (end_time);
CREATE INDEX planned_plan_next_contact ON tgu.planned_plan USING btree (contact_start) WHERE is_planned;
CREATE INDEX planned_plan_waiting ON tgu.planned_plan USING btree (start_time) WHERE is_planned;
CREATE TRIGGER fill_contact BEFORE INSERT ON tgu.planned_plan FOR EACH ROW WHEN (new.contact_end IS NULL) EXECUTE FUNCTION tgu.fill_contact();
CREATE TRIGGER forget_history AFTER DELETE ON tgu.planned_plan REFERENCING OLD TABLE AS old_plans FOR EACH STATEMENT EXECUTE FUNCTION tgu.forget_plan_history();
CREATE TRIGGER guard_moved_contact AFTER UPDATE ON tgu.planned_plan FOR EACH ROW WHEN (new.is_planned AND (NOT (old.is_planned OR old.is_committed) OR new.kpp_id <> old.kpp_id OR new.contact_start <> old.contact_start OR new.contact_end <> old.contact_end)) EXECUTE FUNCTION tgu.guard_moved_contact();
CREATE TRIGGER guard_new_contacts AFTER INSERT ON tgu.planned_plan REFERENCING NEW TABLE AS new_plans FOR EACH STATEMENT EXECUTE FUNCTION tgu.guard_new_contacts();
CREATE TRIGGER record_change AFTER UPDATE ON tgu.planned_plan REFERENCING OLD TABLE AS old_plans NEW TABLE AS new_plans FOR EACH STATEMENT EXECUTE FUNCTION tgu.record_plan_changes();
CREATE TRIGGER record_creation AFTER INSERT ON tgu.planned_plan REFERENCING NEW TABLE AS new_plans FOR EACH STATEMENT EXECUTE FUNCTION tgu.record_new_plans();
CREATE TRIGGER vacate_time AFTER UPDATE ON tgu.planned_plan FOR EACH ROW WHEN (old.status = 'ACCEPTED'::tgu.plan_status AND NOT new.is_committed) EXECUTE FUNCTION tgu.vacate_time();
comment on table tgu.planned_plan is
  'A plan is a spacecraft, a start, an end and a station, and keeps one id for good.';
comment on column tgu.planned_plan.kpp_id is
  'The station that uploads it, in the pass at its start.';
comment on column tgu.planned_plan.end_kpp_id is
  'The station of the pass at its end.';
comment on column tgu.planned_plan.cause is
  'Why it has this status.';
comment on column tgu.planned_plan.issue_not_before is
  'Set when it, or the plan before it, came back.';
comment on column tgu.planned_plan.base_plan_id is
  'The accepted plan that its chain was calculated from.';
comment on column tgu.planned_plan.adopted is
  'Accepted under another service, so it has no attempts here.';
comment on column tgu.planned_plan.is_committed is
  'It is, or may be, on its way to the spacecraft. No rebuild touches it.';
comment on column tgu.planned_plan.contact_start is
  'When its upload begins: at its start, or up to max_upload_ahead before. Issue time and cutoff count from here.';
comment on column tgu.planned_plan.contact_end is
  'The end of that pass, at most max_contact after contact_start.';

create table tgu.postponed_replan (
  replan_id bigint not null generated always as identity,
  spacecraft_id text not null,
  reason text not null,
  constraint postponed_replan_pkey PRIMARY KEY (replan_id)
);
CREATE INDEX postponed_replan_spacecraft_id_idx ON tgu.postponed_replan USING btree (spacecraft_id);
comment on table tgu.postponed_replan is
  'Spacecraft that were locked when a setting, station or outage changed. Each is replanned before its next issue.';

create table tgu.processed_plan_decision_event (
  event_id uuid not null,
  received_at timestamp with time zone not null default core.now(),
  attempt_id uuid not null,
  decision tgu.attempt_status not null,
  reason text,
  constraint processed_plan_decision_event_pkey PRIMARY KEY (event_id),
  constraint processed_plan_decision_event_attempt_id_fkey FOREIGN KEY (attempt_id) REFERENCES tgu.plan_issue_attempt(attempt_id) ON DELETE CASCADE,
  constraint processed_plan_decision_event_decision_check CHECK (decision = ANY (ARRAY['ACCEPTED'::tgu.attempt_status, 'REJECTED'::tgu.attempt_status]))
);
CREATE INDEX processed_plan_decision_event_attempt_id_idx ON tgu.processed_plan_decision_event USING btree (attempt_id);
comment on table tgu.processed_plan_decision_event is
  'Every decision that named a real attempt. It was applied if the attempt''s decision_event_id names it, else stale.';

create table tgu.settings (
  notification_before_start interval not null default '01:00:00'::interval,
  min_reissue_lead interval not null default '00:05:00'::interval,
  min_attempt_interval interval not null default '00:00:30'::interval,
  target_plan_duration interval not null default '06:00:00'::interval,
  target_plan_duration_delta interval not null default '01:00:00'::interval,
  pass_drift_tolerance interval not null default '00:00:30'::interval,
  external_update_enabled boolean not null default true,
  external_update_delay interval not null default '00:15:00'::interval,
  external_points_lookahead interval not null default '3 days'::interval,
  allowed_statuses text[],
  issuing_enabled boolean not null default true,
  decision_timeout interval,
  max_contact interval not null default '00:15:00'::interval,
  min_contact interval not null default '00:00:00'::interval,
  max_upload_ahead interval not null default '00:00:00'::interval,
  start_by_message boolean not null default false,
  publish_plan_events boolean not null default false,
  constraint allowed_statuses_is_null_or_not_empty CHECK (cardinality(allowed_statuses) > 0),
  constraint attempt_interval_is_0_to_1_day CHECK (min_attempt_interval >= '00:00:00'::interval AND min_attempt_interval <= '1 day'::interval),
  constraint decision_timeout_is_0_or_1_minute_to_30_days CHECK (decision_timeout = '00:00:00'::interval OR decision_timeout >= '00:01:00'::interval AND decision_timeout <= '30 days'::interval),
  constraint delta_is_0_to_less_than_target CHECK (target_plan_duration_delta >= '00:00:00'::interval AND target_plan_duration_delta < target_plan_duration),
  constraint drift_tolerance_is_0_to_1_hour CHECK (pass_drift_tolerance >= '00:00:00'::interval AND pass_drift_tolerance <= '01:00:00'::interval),
  constraint lookahead_is_1_hour_to_31_days CHECK (external_points_lookahead >= '01:00:00'::interval AND external_points_lookahead <= '31 days'::interval),
  constraint lookahead_is_longer_than_a_plan CHECK (external_points_lookahead > (target_plan_duration + target_plan_duration_delta)),
  constraint max_contact_is_1_minute_to_1_day CHECK (max_contact >= '00:01:00'::interval AND max_contact <= '1 day'::interval),
  constraint min_contact_is_0_to_1_day CHECK (min_contact >= '00:00:00'::interval AND min_contact <= '1 day'::interval),
  constraint notification_is_at_most_30_days CHECK (notification_before_start <= '30 days'::interval),
  constraint notification_is_longer_than_reissue_lead CHECK (notification_before_start > min_reissue_lead),
  constraint reissue_lead_is_not_negative CHECK (min_reissue_lead >= '00:00:00'::interval),
  constraint target_is_10_minutes_to_30_days CHECK (target_plan_duration >= '00:10:00'::interval AND target_plan_duration <= '30 days'::interval),
  constraint update_delay_is_1_minute_to_30_days CHECK (external_update_delay >= '00:01:00'::interval AND external_update_delay <= '30 days'::interval),
  constraint upload_ahead_is_0_or_1_minute_to_1_day CHECK (max_upload_ahead = '00:00:00'::interval OR max_upload_ahead >= '00:01:00'::interval AND max_upload_ahead <= '1 day'::interval)
);
CREATE UNIQUE INDEX settings_has_one_row ON tgu.settings USING btree ((true));
CREATE TRIGGER check_own_rules AFTER UPDATE OF target_plan_duration, target_plan_duration_delta, external_points_lookahead ON tgu.settings FOR EACH ROW EXECUTE FUNCTION tgu.check_all_rules();
CREATE CONSTRAINT TRIGGER follow_change AFTER UPDATE ON tgu.settings DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION tgu.follow_settings();
CREATE TRIGGER record_change AFTER UPDATE ON tgu.settings FOR EACH ROW EXECUTE FUNCTION core.record_settings_change();
comment on table tgu.settings is
  'One row. Change it with UPDATE; what depends on a setting is worked out again.';
comment on column tgu.settings.notification_before_start is
  'How long before its start a plan is issued.';
comment on column tgu.settings.min_reissue_lead is
  'The cutoff: a plan that returns this close to its start expires, and no new plan starts sooner.';
comment on column tgu.settings.min_attempt_interval is
  'The least time between attempts of a plan; it doubles each time.';
comment on column tgu.settings.target_plan_duration is
  'The length that the chain aims for.';
comment on column tgu.settings.target_plan_duration_delta is
  'How far from the target a length is still good.';
comment on column tgu.settings.pass_drift_tolerance is
  'How far a pass may move before the plan on it is replaced.';
comment on column tgu.settings.external_update_enabled is
  'Whether the fleet and its passes are read on a schedule.';
comment on column tgu.settings.external_update_delay is
  'The time between those readings.';
comment on column tgu.settings.external_points_lookahead is
  'How far ahead passes are asked for.';
comment on column tgu.settings.allowed_statuses is
  'The NSI statuses that get plans; null allows any.';
comment on column tgu.settings.issuing_enabled is
  'Off: plans are made but none is issued, as in a shadow run.';
comment on column tgu.settings.decision_timeout is
  'This long after its plan''s start a silent attempt is closed, so that later plans go on; null waits for a person.';
comment on column tgu.settings.max_contact is
  'The longest that one upload holds an antenna.';
comment on column tgu.settings.min_contact is
  'Shorter passes are not used.';
comment on column tgu.settings.max_upload_ahead is
  'How long before its start a plan may be uploaded, if it follows a committed plan that ends on no usable pass.';
comment on column tgu.settings.start_by_message is
  'Start each process by a message, which is safe to send again. The deployed process must have that start event.';
comment on column tgu.settings.publish_plan_events is
  'On: each change of a plan''s status goes to Kafka.';

create table tgu.spacecraft_downtime (
  downtime_id bigint not null generated always as identity,
  spacecraft_id text not null,
  begins_at timestamp with time zone not null,
  ends_at timestamp with time zone not null,
  note text not null,
  lifted_at timestamp with time zone,
  constraint spacecraft_downtime_pkey PRIMARY KEY (downtime_id),
  constraint spacecraft_downtime_check CHECK (ends_at > begins_at),
  constraint spacecraft_downtime_spacecraft_id_fkey FOREIGN KEY (spacecraft_id) REFERENCES tgu.spacecraft_snapshot(spacecraft_id) ON DELETE CASCADE
);
CREATE INDEX spacecraft_downtime_in_force ON tgu.spacecraft_downtime USING btree (spacecraft_id, ends_at) WHERE lifted_at IS NULL;
comment on table tgu.spacecraft_downtime is
  'Times at which a spacecraft takes no contact, as in a manoeuvre. ends_at is infinity until further notice.';

create table tgu.spacecraft_planning_state (
  spacecraft_id text not null,
  current_base_plan_id uuid,
  active_plan_id uuid,
  active_attempt_id uuid,
  chain_version bigint not null default 0,
  revision bigint not null default 0,
  signalled_norad_id bigint,
  held_at timestamp with time zone,
  hold_note text,
  created_at timestamp with time zone not null default core.now(),
  updated_at timestamp with time zone not null default core.now(),
  vacated tstzmultirange not null default '{}'::tstzmultirange,
  refused_chains integer not null default 0,
  constraint spacecraft_planning_state_pkey PRIMARY KEY (spacecraft_id),
  constraint active_plan_has_an_attempt CHECK ((active_plan_id IS NULL) = (active_attempt_id IS NULL)),
  constraint hold_has_a_note CHECK ((held_at IS NULL) = (hold_note IS NULL))
) with (fillfactor=40);
CREATE INDEX planning_state_signalled ON tgu.spacecraft_planning_state USING btree (spacecraft_id) WHERE signalled_norad_id IS NOT NULL;
comment on table tgu.spacecraft_planning_state is
  'One row per spacecraft, and its lock: whatever changes a spacecraft''s plans locks this row first.';
comment on column tgu.spacecraft_planning_state.current_base_plan_id is
  'The latest ACCEPTED plan.';
comment on column tgu.spacecraft_planning_state.active_attempt_id is
  'The open attempt. No plan is issued while there is one.';
comment on column tgu.spacecraft_planning_state.chain_version is
  'Counts the changes of the stored chain.';
comment on column tgu.spacecraft_planning_state.revision is
  'Moves with every input of the calculation. A chain from an older revision is refused.';
comment on column tgu.spacecraft_planning_state.signalled_norad_id is
  'From a Kafka signal, while NSI has not listed it.';
comment on column tgu.spacecraft_planning_state.held_at is
  'Since when an operator holds back its plans.';
comment on column tgu.spacecraft_planning_state.vacated is
  'The time of withdrawn and reissued plans, which is planned even where a committed plan follows it.';
comment on column tgu.spacecraft_planning_state.refused_chains is
  'How many of its chains in a row needed an antenna that was taken while they were calculated.';

create table tgu.spacecraft_rules (
  spacecraft_id text not null,
  target_plan_duration interval,
  target_plan_duration_delta interval,
  min_contact interval,
  stations text[],
  priority double precision,
  constraint spacecraft_rules_pkey PRIMARY KEY (spacecraft_id),
  constraint delta_is_not_negative CHECK (target_plan_duration_delta >= '00:00:00'::interval),
  constraint min_contact_is_0_to_1_day CHECK (min_contact >= '00:00:00'::interval AND min_contact <= '1 day'::interval),
  constraint priority_is_a_thousandth_to_1000 CHECK (priority >= 0.001::double precision AND priority <= 1000::double precision),
  constraint spacecraft_rules_spacecraft_id_fkey FOREIGN KEY (spacecraft_id) REFERENCES tgu.spacecraft_snapshot(spacecraft_id) ON DELETE CASCADE,
  constraint stations_is_null_or_not_empty CHECK (cardinality(stations) > 0),
  constraint target_is_10_minutes_to_30_days CHECK (target_plan_duration >= '00:10:00'::interval AND target_plan_duration <= '30 days'::interval)
);
comment on table tgu.spacecraft_rules is
  'What tgu.set_spacecraft_rules has set for one spacecraft. A null follows tgu.settings.';
comment on column tgu.spacecraft_rules.stations is
  'The only stations that it may use; null allows any.';
comment on column tgu.spacecraft_rules.priority is
  'The weight of its score when antennas are short; null is 1.';

create table tgu.spacecraft_snapshot (
  spacecraft_id text not null,
  norad_id bigint not null,
  nsi_id text,
  business_key text,
  name text,
  status text,
  mission text,
  valid_from timestamp with time zone,
  valid_to timestamp with time zone,
  active boolean not null default true,
  created_at timestamp with time zone not null default core.now(),
  updated_at timestamp with time zone not null default core.now(),
  inactive_during tstzmultirange not null default '{}'::tstzmultirange,
  constraint spacecraft_snapshot_pkey PRIMARY KEY (spacecraft_id),
  constraint spacecraft_snapshot_spacecraft_id_fkey FOREIGN KEY (spacecraft_id) REFERENCES tgu.spacecraft_planning_state(spacecraft_id)
);
CREATE TRIGGER record_inactive_spell BEFORE UPDATE OF active ON tgu.spacecraft_snapshot FOR EACH ROW WHEN (old.active <> new.active) EXECUTE FUNCTION tgu.record_inactive_spell();
comment on table tgu.spacecraft_snapshot is
  'Every spacecraft that NSI has ever allowed, as it last described it.';
comment on column tgu.spacecraft_snapshot.active is
  'Allowed at the last sync. Only active spacecraft get plans.';
comment on column tgu.spacecraft_snapshot.inactive_during is
  'When NSI did not allow it. Spells that ended under release 0.1.0 are not known.';

create table tgu.spacecraft_visibility_snapshot (
  spacecraft_id text not null,
  norad_id bigint not null,
  payload_json text compression lz4 not null,
  payload_hash text not null,
  fetched_at timestamp with time zone not null,
  visibility_from timestamp with time zone,
  visibility_to timestamp with time zone,
  windows_count integer generated always as (cardinality(pass_starts)) stored,
  pass_kpp_ids text[] compression lz4 not null,
  pass_starts timestamp with time zone[] compression lz4 not null,
  pass_ends timestamp with time zone[] compression lz4 not null,
  created_at timestamp with time zone not null default core.now(),
  updated_at timestamp with time zone not null default core.now(),
  constraint spacecraft_visibility_snapshot_pkey PRIMARY KEY (spacecraft_id),
  constraint pass_arrays_line_up CHECK (cardinality(pass_kpp_ids) = cardinality(pass_starts) AND cardinality(pass_ends) = cardinality(pass_starts)),
  constraint spacecraft_visibility_snapshot_spacecraft_id_fkey FOREIGN KEY (spacecraft_id) REFERENCES tgu.spacecraft_planning_state(spacecraft_id) ON DELETE CASCADE
) with (fillfactor=70);
comment on table tgu.spacecraft_visibility_snapshot is
  'The last good reply from ballistics. tgu.passes shows it as rows.';
comment on column tgu.spacecraft_visibility_snapshot.payload_json is
  'The body exactly as received.';
comment on column tgu.spacecraft_visibility_snapshot.payload_hash is
  'Its SHA-256, in hex.';
comment on column tgu.spacecraft_visibility_snapshot.visibility_from is
  'The start of the first pass.';
comment on column tgu.spacecraft_visibility_snapshot.visibility_to is
  'The end of the last pass.';

create table tgu.station (
  kpp_id text not null,
  antennas integer not null,
  turnaround interval not null,
  described_at timestamp with time zone not null default core.now(),
  constraint station_pkey PRIMARY KEY (kpp_id),
  constraint antennas_are_1_to_1000 CHECK (antennas >= 1 AND antennas <= 1000),
  constraint turnaround_is_0_to_1_hour CHECK (turnaround >= '00:00:00'::interval AND turnaround <= '01:00:00'::interval)
);
CREATE CONSTRAINT TRIGGER follow_change AFTER INSERT OR DELETE OR UPDATE ON tgu.station DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION tgu.follow_station();
comment on table tgu.station is
  'The stations that tgu.set_station has described. Any other station has no limit.';
comment on column tgu.station.antennas is
  'How many contacts it can hold at once.';
comment on column tgu.station.turnaround is
  'How long an antenna stays busy after a contact.';
comment on column tgu.station.described_at is
  'Since when these numbers hold.';

create table tgu.station_outage (
  outage_id bigint not null generated always as identity,
  kpp_id text not null,
  begins_at timestamp with time zone not null,
  ends_at timestamp with time zone not null,
  note text not null,
  lifted_at timestamp with time zone,
  constraint station_outage_pkey PRIMARY KEY (outage_id),
  constraint station_outage_check CHECK (ends_at > begins_at)
);
CREATE INDEX station_outage_in_force ON tgu.station_outage USING btree (ends_at) WHERE lifted_at IS NULL;
CREATE CONSTRAINT TRIGGER follow_change AFTER INSERT OR UPDATE ON tgu.station_outage DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION tgu.follow_outage();
comment on table tgu.station_outage is
  'Times at which a station cannot upload. ends_at is infinity until further notice.';

create table tgu.status_change (
  plan_id uuid not null,
  change_id bigint not null generated always as identity,
  attempt_no integer,
  changed_at timestamp with time zone not null default core.now(),
  from_status text,
  to_status text not null,
  cause text not null,
  actor text not null default core.actor(),
  constraint status_change_pkey PRIMARY KEY (plan_id, change_id),
  constraint transition_is_legal CHECK (to_status = ANY (
CASE
    WHEN attempt_no IS NULL THEN tgu.plan_may_become(from_status)
    ELSE tgu.attempt_may_become(from_status)
END))
);
CREATE INDEX status_change_changed_at_idx ON tgu.status_change USING btree (changed_at);
CREATE CONSTRAINT TRIGGER make_room AFTER INSERT ON tgu.status_change DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (new.attempt_no IS NULL AND
        CASE
            WHEN new.from_status = ANY (ARRAY['ISSUING'::text, 'WAITING_DECISION'::text, 'START_AMBIGUOUS'::text, 'ACCEPTED'::text]) THEN new.to_status = 'PLANNED'::text
            ELSE new.to_status = 'ACCEPTED'::text
        END) EXECUTE FUNCTION tgu.make_room_for_plan();
CREATE TRIGGER publish_plan_changes AFTER INSERT ON tgu.status_change REFERENCING NEW TABLE AS new_changes FOR EACH STATEMENT EXECUTE FUNCTION tgu.publish_plan_changes();
comment on table tgu.status_change is
  'Every change of a plan''s or an attempt''s status. Triggers write it, so its constraint refuses an illegal one.';
comment on column tgu.status_change.attempt_no is
  'Null for a change of the plan itself.';

create table tgu.suspect_reply (
  reply_id bigint not null generated by default as identity,
  spacecraft_id text,
  detail text not null,
  absent_ids text[],
  pass_starts timestamp with time zone[],
  pass_ends timestamp with time zone[],
  since timestamp with time zone not null default core.now(),
  confirmed_at timestamp with time zone,
  constraint suspect_reply_pkey PRIMARY KEY (reply_id),
  constraint one_suspect_reply_per_source UNIQUE NULLS NOT DISTINCT (spacecraft_id),
  constraint suspect_reply_spacecraft_id_fkey FOREIGN KEY (spacecraft_id) REFERENCES tgu.spacecraft_planning_state(spacecraft_id) ON DELETE CASCADE
);
comment on table tgu.suspect_reply is
  'The latest reply of NSI, or of ballistics for a spacecraft, if it seems cut off. One that is believed removes the row.';
comment on column tgu.suspect_reply.reply_id is
  'Changes when a reply lacks more than the one before it, so that a confirmation covers only what its author saw.';
comment on column tgu.suspect_reply.spacecraft_id is
  'Null for NSI''s list.';
comment on column tgu.suspect_reply.absent_ids is
  'The active spacecraft that NSI''s list lacks.';
comment on column tgu.suspect_reply.pass_starts is
  'The passes that ballistics gave.';
comment on column tgu.suspect_reply.confirmed_at is
  'When an operator said that it is true. The next one like it is believed.';
