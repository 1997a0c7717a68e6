select kind, keys, haste from core.postponed_signal where false;
select role, order_key, retry_at from core.waiting_message where false;
