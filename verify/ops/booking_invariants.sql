select 'ops.booking_breaches'::regproc;
