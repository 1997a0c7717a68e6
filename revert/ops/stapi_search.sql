begin;

drop function ops.stapi_answer, ops.stapi_opportunity, ops.stapi_question, ops.stapi_most_opportunities;

commit;
