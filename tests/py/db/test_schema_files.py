"""schema/*.sql is where a reader finds each table and type whole, so it must be current."""

from runpy import run_path

from support.checkout import ROOT


def test_the_schema_files_show_what_is_deployed(db):
    deployed = run_path(ROOT / "scripts/dump_schema.py")["schema_files"](db.connection)

    assert {file: file.read_text() for file in ROOT.glob("schema/*.sql")} == deployed, "run `make schema`"
