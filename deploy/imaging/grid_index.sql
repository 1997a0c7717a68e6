begin;

drop index imaging.request_cell_cell_row_cell_column_idx;
create index request_cell_by_place on imaging.request_cell (generation, cell_row, cell_column);

commit;
