select start_by_message from tgu.settings where false;
select by_message, sends, resend_at, looked_up_at, instance_state, incident, lookup_error
from tgu.plan_issue_attempt where false;
select 'tgu.process_start'::regtype, 'tgu.lookup_result'::regtype;
