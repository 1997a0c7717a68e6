begin;

drop table imaging.remaining_piece;
drop table imaging.area_tile;
drop table imaging.request_area;
drop table imaging.request;
drop type imaging.request_status;
drop type imaging.survey_type;

commit;
