import pytest


@pytest.fixture(scope="module")
def shared_db(new_database):
    """One database for a module whose tests roll back. Its clock is that of tests/sql/helpers/imaging.sql."""
    with new_database() as database:
        database.run("select test.start_imaging()")
        database.run("set jit = off")  # PostGIS's declared costs would have it compile each ad-hoc query
        yield database


@pytest.fixture
def scratch(shared_db):
    with shared_db.connection.transaction(force_rollback=True):
        yield shared_db
