select spacecraft_id, reason from tgu.postponed_replan where false;
