-- Kinds of row in ops.attention, each placed by how grave it is.
begin;

alter type ops.attention_kind add value 'AWAITING_VALUES' before 'RETRACTED_ROUTE';
alter type ops.attention_kind add value 'CANNOT_BE_MET' before 'RETRACTED_ROUTE';

commit;
