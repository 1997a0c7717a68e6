"""A pod keeps the query plans that it made while the tables were small, until they are analysed again."""

from tgu_bridge.db.connection import as_jsonb

TABLES = [f"imaging.{name}" for name in ("request", "route", "area_tile", "remaining_piece", "request_route_match")]
ROWS_READ = """
    select relid::regclass::text, seq_tup_read + idx_tup_fetch from pg_stat_xact_user_tables
    where relid = any (%s::regclass[])"""
HISTORY_ROWS = 300


def test_matching_reads_no_table_whole_on_plans_made_for_a_few_rows(db):
    def order(first, last):
        db.run(
            "select test.request(n::text, test.box(n / 2.0, 0, n / 2.0 + 0.2, 1)) from generate_series(%s::int, %s) n",
            first,
            last,
        )

    def image(first, last):
        times = {"begins_at": "2030-03-01T11:00:00Z", "ends_at": "2030-03-01T11:01:00Z"}
        strips = db.column(
            "select test.strip(n / 2.0 - 0.1, n / 2.0 + 0.3) from generate_series(%s::int, %s) n", first, last
        )
        passports = [{"route_id": strip, "footprint": strip, "edges": "planar"} | times for strip in strips]
        assert db.rows("select * from imaging.apply_routes(%s)", as_jsonb(passports)) == []

    db.run("select test.start_imaging()")
    order(1, 5)
    image(1, 2)
    for table in TABLES:
        db.run(f"alter table {table} set (autovacuum_enabled = off); analyze {table}")
    image(3, 4)
    order(6, HISTORY_ROWS + 2)
    image(5, HISTORY_ROWS)

    with db.connection.transaction():
        before = dict(db.rows(ROWS_READ, TABLES))
        image(HISTORY_ROWS + 1, HISTORY_ROWS + 2)
        read = {table: rows - before[table] for table, rows in db.rows(ROWS_READ, TABLES)}

    assert db.value("select count(*) from imaging.request where status = 'COMPLETED'") == HISTORY_ROWS + 2
    assert max(read.values()) < HISTORY_ROWS / 2, read
