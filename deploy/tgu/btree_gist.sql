-- For the constraint that keeps committed plans apart. A database's owner may create this extension.
begin;

do $$
begin
  if not exists (select from pg_extension where extname = 'btree_gist') then
    create extension btree_gist;
    -- A trusted extension belongs to its creator, who may comment on it.
    comment on extension btree_gist is 'installed by tgu';
  end if;
end $$;

commit;
