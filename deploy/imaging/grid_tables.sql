begin;

create table imaging.grid (
  generation        integer not null,
  cell_size_degrees double precision not null,
  built_at          timestamptz not null default core.now()
);
create unique index grid_has_one_row on imaging.grid ((true));
insert into imaging.grid (generation, cell_size_degrees) select 1, s.cell_size_degrees from imaging.settings s;
comment on table imaging.grid is 'One row: the grid in force. Each rebuild makes a new generation.';

-- No foreign key: it would have a rebuild lock every open request.
create table imaging.request_cell (
  request_id       uuid not null,
  generation       integer not null,
  cell_row         integer not null,
  cell_column      integer not null,
  coverage_percent double precision not null,
  primary key (request_id, generation, cell_row, cell_column)
);
create index on imaging.request_cell (cell_row, cell_column);
comment on table imaging.request_cell is
  'Where live requests lie on the grid. Rows count from 90°S and columns from 180°W.';
comment on column imaging.request_cell.coverage_percent is
  'The share of the cell that the area takes up. It is not progress.';

grant select on imaging.grid, imaging.request_cell to tgu_reader;

commit;
