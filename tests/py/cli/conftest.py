import os

import pytest
from click.testing import CliRunner

from tgu_bridge.cli import main


@pytest.fixture
def tgu(db):
    """Runs a command against the test's database, with no other TGU_* variable than those given."""

    def run(*arguments, user="tgu_operator", input=None, **variables):
        unset = {name: None for name in os.environ if name.startswith("TGU_")}
        environment = unset | {"TGU_DATABASE_URL": db.url(user), "COLUMNS": "200"} | variables
        return CliRunner().invoke(main, list(map(str, arguments)), input, environment, catch_exceptions=False)

    return run
