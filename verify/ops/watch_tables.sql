select pid, first_seen_at from ops.open_transaction where false;
select position, lag, cause from ops.consumer_position where false;
