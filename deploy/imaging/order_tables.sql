-- Who a request is for, whether it takes stored routes, and how its status has changed.
begin;
call imaging.find_postgis();

alter table imaging.request
  add customer    text,
  add reference   text,
  add use_archive boolean not null default false,
  add arrival_no  bigint not null default 0;
alter table imaging.request alter arrival_no set default nextval('imaging.arrival_no');
create index request_by_customer on imaging.request (customer, created_at, request_id) where customer is not null;
create index request_by_reference on imaging.request (reference) where reference is not null;
comment on column imaging.request.customer is 'Who ordered it.';
comment on column imaging.request.reference is 'The customer''s own name or number for the order.';
comment on column imaging.request.use_archive is 'Routes that were stored before the request was created count too.';
comment on type imaging.request_status is
  'ACCEPTED before the window and ACTIVE within it (both are open), EXPIRED after it, COMPLETED once covered enough. '
  'Only a correction of a route or a change of the request moves it leftwards.';

-- Written only under the request's lock.
create table imaging.status_change (
  request_id      uuid not null references imaging.request,
  change_no       integer not null,
  changed_at      timestamptz not null default core.now(),
  status          imaging.request_status not null,
  covered_percent double precision,
  cause           text not null,
  actor           text default core.actor(),
  events_sent     integer not null,
  event_id        uuid,
  primary key (request_id, change_no)
);
comment on table imaging.status_change is 'Each status that a request has had. Never pruned. See imaging.history.';
comment on column imaging.status_change.events_sent is 'How many events the request has had, counting this change''s.';
comment on column imaging.status_change.event_id is 'Null if the change sent no event.';

insert into imaging.status_change (
  request_id, change_no, changed_at, status, covered_percent, cause, actor, events_sent, event_id)
select r.request_id, row_number() over w, s.changed_at, s.status,
       case when s.status = r.status and s.status >= 'COMPLETED' then r.covered_percent end,
       'before history was kept', null, count(s.event_id) over w, s.event_id
from imaging.request r, lateral (values
  ('ACCEPTED'::imaging.request_status, r.created_at, null::uuid, r.created_at < r.begins_at),
  ('ACTIVE', greatest(r.created_at, r.begins_at), null,
   r.status > 'ACCEPTED' and r.created_at <= r.ends_at
     and r.begins_at <= coalesce(r.completed_at, r.deleted_at, 'infinity')),
  ('EXPIRED', r.expired_at, r.expired_event_id, r.expired_at is not null),
  ('COMPLETED', r.completed_at, r.completed_event_id, r.completed_at is not null),
  ('DELETED', r.deleted_at, null, r.deleted_at is not null)) s (status, changed_at, event_id, happened)
where s.happened
window w as (partition by r.request_id order by s.status);

create table imaging.request_recheck (
  request_id uuid primary key references imaging.request,
  until_xid  xid8,
  checked_at timestamptz
);
comment on table imaging.request_recheck is
  'Requests that were worked out again, and could not see the routes that other transactions were storing meanwhile.';
comment on column imaging.request_recheck.until_xid is 'The tick rechecks until every earlier transaction has ended.';

grant select on imaging.status_change, imaging.request_recheck to tgu_reader;

commit;
