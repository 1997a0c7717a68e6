select kind, subject, detail, remedy from ops.stall_finding where false;
