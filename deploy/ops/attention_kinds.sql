-- Kinds of row in ops.attention, each placed by how grave it is.
begin;

commit;
