select 'ops.stapi_question'::regproc, 'ops.stapi_answer'::regproc;
