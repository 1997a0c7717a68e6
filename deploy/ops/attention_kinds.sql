-- Kinds of row in ops.attention, each placed by how grave it is.
begin;

alter type ops.attention_kind add value 'AWAITING_VALUES' before 'RETRACTED_ROUTE';
alter type ops.attention_kind add value 'CANNOT_BE_MET' before 'RETRACTED_ROUTE';
alter type ops.attention_kind add value 'BLOCKED' before 'STALE_TICK';
alter type ops.attention_kind add value 'CONSUMER_STUCK' before 'STALE_TICK';
alter type ops.attention_kind add value 'MESSAGES_LOST' before 'FAILED_JOB';
alter type ops.attention_kind add value 'SUSPECT_REPLY' before 'FAILED_JOB';
alter type ops.attention_kind add value 'STATION_OVERBOOKED' after 'OUTAGE_HITS_PLAN';
alter type ops.attention_kind add value 'ANTENNAS_UNKNOWN' before 'STALE_PASSES';
alter type ops.attention_kind add value 'GAP' after 'HELD';

commit;
