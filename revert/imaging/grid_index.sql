begin;

drop index imaging.request_cell_by_place;
create index on imaging.request_cell (cell_row, cell_column);

commit;
