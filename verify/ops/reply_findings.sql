select 'ops.reply_finding'::regclass;
